import type { SideRole } from "../../../crds/report.ts";
import { distinct } from "../../../lib/lists.ts";
import type { Change } from "../change.ts";
import type { Tour } from "../explorer.ts";
import type { Program } from "./command.ts";
import { looksLikeHelp, parseHelp, readSynopsis, type Usage } from "./help.ts";
import type { Outcome } from "./outcome.ts";
import type { Prober } from "./prober.ts";
import { isDrastic } from "./restraint.ts";
import type { Topic } from "./topic.ts";

const maxTopics = 16;
const maxDepth = 2;
const sides = ["base", "head"] as const;

export const unknownUsage: Usage = { text: "", options: [], operands: [], subcommands: [] };

interface Reader {
  tour: Tour;
  prober: Prober;
  program: Program;
  change: Change;
}

/** Asks both sides for help, about the subcommands nearest the change first. The program itself comes first. */
export async function readManual(reader: Reader): Promise<{ topics: Topic[]; help?: Outcome }> {
  const { tour, program, change } = reader;
  const help = await askForHelp(reader);
  const root: Topic = { path: [], description: "" };
  for (const side of sides) root[side] = usageIn(help, side, program, []) ?? unknownUsage;

  const topics = [root];
  for (const parent of topics) {
    const listed = sides.flatMap((side) => parent[side]?.subcommands ?? []).filter(({ name }) => !isDrastic(name));
    const nearest = distinct(listed, ({ name }) => name).sort(
      (a, b) => change.nearness(b.name) - change.nearness(a.name),
    );
    for (const { name, description } of parent.path.length < maxDepth ? nearest : []) {
      const path = [...parent.path, name];
      if (topics.length < maxTopics && tour.hasTimeLeft())
        topics.push(await readTopic(reader, parent, path, description));
      else tour.missed("budget", `${program.name} ${path.join(" ")}`, "The subcommand was not tried");
    }
  }
  return { topics, help };
}

async function askForHelp({ prober }: Reader): Promise<Outcome | undefined> {
  for (const word of ["--help", "-h", "help"]) {
    const outcome = await prober.run({ args: [word] }, { mayNotEnd: true });
    if (sides.some((side) => looksLikeHelp(outcome[side].stdout + outcome[side].stderr))) return outcome;
    if (outcome.base.code === undefined) break;
  }
  return undefined;
}

async function readTopic({ prober, program }: Reader, parent: Topic, path: string[], description: string) {
  const entryOn = (side: SideRole) => parent[side]?.subcommands.find(({ name }) => name === path.at(-1));
  const isNew = !entryOn("base");
  const outcome = await prober.run({ args: [...path, "--help"] }, { mayNotEnd: true, isNew, isGuess: true });
  const topic: Topic = { path, description };
  for (const side of sides) {
    const entry = entryOn(side);
    if (!entry) continue;
    const own = usageIn(outcome, side, program, path);
    const outline = readSynopsis(entry.synopsis);
    const isOwn = own && !own.text.includes(parent[side]?.text.trim() ?? "");
    // Help that is the same for every subcommand lists all their options together.
    const options = isOwn ? own.options : [...outline.options, ...(parent[side]?.options ?? [])];
    topic[side] = {
      text: isOwn ? own.text : `${entry.synopsis} ${description}`,
      options: distinct(options, ({ name }) => name),
      operands: isOwn && own.operands.length > 0 ? own.operands : outline.operands,
      subcommands: isOwn ? own.subcommands : [],
    };
  }
  return topic;
}

function usageIn(outcome: Outcome | undefined, side: SideRole, { name }: Program, path: string[]): Usage | undefined {
  const text = outcome ? `${outcome[side].stdout}\n${outcome[side].stderr}` : "";
  return looksLikeHelp(text) ? parseHelp(text, name, path) : undefined;
}
