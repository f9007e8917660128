import type { SideRole } from "../../../crds/report.ts";
import type { Change } from "../change.ts";
import { type Command, flagsIn } from "./command.ts";
import type { Option } from "./help-options.ts";
import { unknownUsage } from "./manual.ts";
import { optionOn, type Topic, topicOf } from "./topic.ts";

const maxSubcommands = 12;

/** Adds what help leaves out: the subcommands and options that the docs use. */
export function addUnlisted(topics: Topic[], examples: Record<SideRole, Command[]>, change: Change): void {
  const hasListed = topics.length > 1 || (topics[0]?.head?.operands.length ?? 0) > 0;
  const all = [...examples.base, ...examples.head];
  const firstWords = new Set(all.map(({ args }) => args[0] ?? "").filter((word) => /^[a-z][a-z-]+$/.test(word)));
  const isOn = (side: SideRole, word: string) =>
    side === "base" ? !change.introduces(word) : !change.withdraws(word) || examples.head.some(uses(word));

  for (const name of hasListed || firstWords.size < 2 ? [] : [...firstWords].slice(0, maxSubcommands)) {
    const has = (side: SideRole) => examples[side].some(uses(name)) || (side === "head" && isOn(side, name));
    topics.push({
      path: [name],
      description: "",
      ...(has("base") && { base: unknownUsage }),
      ...(has("head") && { head: unknownUsage }),
    });
  }

  const add = (topic: Topic, name: string, takesValue: boolean) => {
    if ((["base", "head"] as const).some((side) => optionOn(side, topics, topic, name))) return;
    const placeholder = takesValue ? "value" : undefined;
    const option: Option = { name, flags: [name], placeholder, choices: [], description: "", isRequired: false };
    for (const side of ["base", "head"] as const) {
      const usage = topic[side];
      const isThere = examples[side].some(uses(name)) || isOn(side, name);
      if (usage && isThere) topic[side] = { ...usage, options: [...usage.options, option] };
    }
  };
  for (const command of all) {
    for (const flag of flagsIn(command)) add(topicOf(topics, command), flag, seemsToTakeValue(command, flag));
  }
}

const uses = (word: string) => (command: Command) => command.args[0] === word || flagsIn(command).includes(word);

/** A file name after an option is more often the input than its value. */
function seemsToTakeValue({ args }: Command, flag: string): boolean {
  const next = args[args.indexOf(flag) + 1];
  if (!args.includes(flag)) return true;
  return next !== undefined && !next.startsWith("-") && (!/\.[a-z]+$/.test(next) || /^-o$|out|file|config/.test(flag));
}
