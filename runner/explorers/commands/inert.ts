import { type Command, shellLine, shellStep } from "./command.ts";
import { raise } from "./doubts.ts";
import { intentFor } from "./intent.ts";
import { withdrawnPhraseIn } from "./messages.ts";
import { differ, type Outcome, outputOf } from "./outcome.ts";
import { quote } from "./shell.ts";
import type { Subject } from "./subject.ts";
import { isOnlyOn } from "./topic.ts";

/** Two calls whose outputs differ on base and are the same on head. `control` lacks a part that `outcome` has. */
export type Inertia = Record<"control" | "outcome", Outcome>;

export async function raiseInert(subject: Subject, part: string, title: string, { control, outcome }: Inertia) {
  const { program, prober, topics, ground } = subject;
  if (isOnlyOn("head", topics, outcome.command)) return;
  // Output that changes by itself, with the time or with the data, says nothing about the part.
  const again = await prober.run(control.command);
  if (differ(control.base, again.base)) return;

  const printed = (command: Command) => {
    const input = command.stdin ? `printf %s ${quote(command.stdin)} | ` : "";
    return `"$(${input}${shellLine(program, command)} 2>&1)"`;
  };
  const [different, same] = [`${part} changes the output`, "the output is the same with and without it"];
  const check = `[ ${printed(outcome.command)} != ${printed(control.command)} ] && echo ${quote(different)} || echo ${quote(same)}`;
  const phrase = withdrawnPhraseIn(outputOf(outcome.base), outputOf(control.base), ground.change);
  raise(subject, {
    kind: "inert",
    cause: part,
    title,
    steps: [...outcome.before, { ...shellStep(program, check), expect: { stdout: different } }],
    intent: differ(control.base, control.head)
      ? `the output without ${part} changed too`
      : ((phrase && `the change removes "${phrase}"`) ?? intentFor(subject, outcome.command)),
  });
}
