import { isDeepStrictEqual } from "node:util";
import { distinct } from "../../../lib/lists.ts";
import type { Command } from "./command.ts";
import type { Outcome } from "./outcome.ts";
import { tryCommand } from "./regressions.ts";
import { soundsLikeOutput } from "./samples.ts";
import { raiseLostData } from "./saved-data.ts";
import { isServerCall } from "./server.ts";
import type { Subject } from "./subject.ts";
import { isOnlyOn } from "./topic.ts";

const maxCommands = 50;

/** Follows each page of both sides' docs from fresh data, as a reader would. Pages near the change come first. */
export async function followDocs(subject: Subject): Promise<Outcome[]> {
  const { pages, prober, tour, topics, ground } = subject;
  const nearness = (page: Command[]) => Math.max(...page.map(({ args }) => ground.change.nearness(args.join(" "))));
  const isOnBase = (command: Command) => pages.base.flat().some((other) => isDeepStrictEqual(other, command));
  // Of head's pages only the new examples are left to try, with those before them that may make what they need.
  const mayPrepare = ({ args, into }: Command) =>
    topics.length > 1 || into !== undefined || args.some(soundsLikeOutput);
  const additions = pages.head.map((page) =>
    page
      .slice(0, page.findLastIndex((command) => !isOnBase(command)) + 1)
      .filter((command) => !isOnBase(command) || mayPrepare(command)),
  );
  const sessions = [...pages.base, ...additions.filter((page) => page.length > 0)];
  const outcomes: Outcome[] = [];
  for (const page of distinct(sessions).sort((a, b) => nearness(b) - nearness(a))) {
    prober.startFrom();
    const session: Outcome[] = [];
    for (const command of page) {
      if (!tour.hasTimeLeft() || outcomes.length + session.length >= maxCommands) break;
      if (isServerCall(subject, command) || isOnlyOn("base", topics, command)) continue;
      const isNew = !isOnBase(command);
      // A new example may print a variable on purpose.
      if (isNew && ground.decoys.some((name) => JSON.stringify(command).includes(name))) continue;
      const isGuess = command.files !== undefined;
      const mayNotEnd = topics.length === 1 && outcomes.length + session.length === 0;
      const trial = { isKept: true, watchesFiles: true, isDocumented: !isGuess, isNew, isGuess, mayNotEnd };
      session.push(await tryCommand(subject, command, trial));
      if (session.at(-1)?.base.code === undefined && mayNotEnd) return session;
    }
    raiseLostData(subject, session);
    outcomes.push(...session);
  }
  return outcomes;
}
