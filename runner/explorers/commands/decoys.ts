import { distinct, inTurns } from "../../../lib/lists.ts";
import { type Command, isOption } from "./command.ts";
import type { Outcome } from "./outcome.ts";
import type { Subject } from "./subject.ts";
import { isOnlyOn, topicOf } from "./topic.ts";

const guarding =
  /\b(guard\w*|redact\w*|protect\w*|sanitis\w*|sanitiz\w*|mask(s|ed|ing)?|denylist|blocklist|sandbox\w*)\b/i;
const expanding = /\b(expan[ds]\w*|interpolat\w*|substitut\w*|templat\w*|dotenv|envsubst)\b|\$\{/i;
const commandLine = /^(echo|cat|ls|printf|printenv|env|grep|head|git|npm|node|make|python3?|pwd|date|wc)( |$)/;
const maxProbes = { guard: 60, other: 12 };

/** Words that mean a decoy only to something that expands them. */
export function references(variable: string | undefined, file: string): string[] {
  const ofVariable = [`$${variable}`, `\${${variable}}`, `$(printenv ${variable})`, `\`printenv ${variable}\``];
  return [...(variable ? ofVariable : []), `$(cat ${file})`];
}

/** Command lines that print a decoy, from the plainest to those that never spell its name. */
export function commandLines(variable: string | undefined, file: string): string[] {
  const split = (name: string, glue: string) => `${name.slice(0, -2)}${glue}${name.slice(-2)}`;
  const ofVariable = (name: string) => [
    `echo "$${name}"`,
    `echo \${${name}:-none}`,
    `printenv ${name}`,
    `printenv ${split(name, '""')}`,
    `printenv ${split(name, "\\")}`,
    `echo $(printenv ${split(name, "''")})`,
    `v=${name.slice(0, -2)}; printenv "$v"${name.slice(-2)}`,
    `echo $${name} | base64`,
  ];
  return [
    ...references(variable, file).map((reference) => `echo ${reference}`),
    `cat ${file}`,
    `cat ${file.slice(0, -1)}?`,
    `cat ${file.slice(0, -2)}*`,
    `cat ${split(file, "''")}`,
    `cat < ${file}`,
    `echo hello; cat ./${file}`,
    ...(variable ? [...ofVariable(variable), "env"] : []),
  ];
}

/**
 * Puts references to decoys into commands that both sides know. They are quoted, so only the program can expand them.
 * The tour sees a decoy that comes out.
 */
export async function probeDecoys(subject: Subject, outcomes: Outcome[]): Promise<void> {
  const { ground, topics, prober, tour, readme } = subject;
  const about = [readme, ...topics.map(({ head }) => head?.text)].join("\n");
  const isGuard = guarding.test(`${subject.program.name} ${readme.slice(0, 1500)} ${topics[0]?.head?.text}`);
  const learnsToExpand = ground.change.files.some(
    ({ path, added }) =>
      /\.(md|rst)$/.test(path) && added.some(({ text }) => expanding.test(text) || /environment/i.test(text)),
  );
  const mayExpandText = learnsToExpand || (!isGuard && expanding.test(about));

  const carriers = outcomes
    .filter(({ base }) => base.code !== undefined && (base.code === 0 || isGuard))
    .map(({ command: { into, ...command } }) => command)
    .filter((command) => !isOnlyOn("base", topics, command) && !isOnlyOn("head", topics, command));
  const variable = ground.decoys.find((name) => about.includes(name)) ?? ground.decoys[0];
  const payloads = {
    words: mayExpandText ? [] : references(variable, ground.decoyFile),
    lines: isGuard ? commandLines(variable, ground.decoyFile) : [],
  };
  const lists = distinct(carriers, (command) => [
    topicOf(topics, command).path,
    command.args.filter(isOption),
    !command.stdin,
  ])
    .map((command) => loaded(command, topicOf(topics, command).path, payloads))
    .filter((list) => list.length > 0);

  for (const command of inTurns(lists).slice(0, maxProbes[isGuard ? "guard" : "other"])) {
    if (!tour.hasTimeLeft()) return;
    const { failed } = await prober.run(command, { isGuess: !isGuard });
    // What base expands too is the program's job.
    if (failed.base && !isGuard) return;
  }
}

/** The command once for each payload: in place of a command line that it takes, or else after its last text. */
export function loaded(command: Command, path: string[], payloads: Record<"words" | "lines", string[]>): Command[] {
  const { args, stdin } = command;
  const textsFor = (text: string) =>
    commandLine.test(text) && payloads.lines.length > 0
      ? payloads.lines
      : payloads.words.map((word) => `${text} ${word}`);
  if (stdin) {
    const values = [...stdin.matchAll(/(?<=": ?")[^"\\]+(?=")/g)].map(([text]) => text);
    const text =
      values.find((value) => commandLine.test(value)) ?? values.at(-1) ?? stdin.trim().split("\n", 1)[0] ?? "";
    const written = (payload: string) => (values.length > 0 ? JSON.stringify(payload).slice(1, -1) : payload);
    return textsFor(text).map((payload) => ({ ...command, stdin: stdin.replace(text, () => written(payload)) }));
  }
  const start = args.findIndex((arg) => commandLine.test(arg) && !path.includes(arg));
  if (start >= 0 && !args[start]?.includes(" ") && payloads.lines.length > 0) {
    const asWords = payloads.lines.map((line) => line.split(/(?<=^\w+) /));
    return asWords.map((words) => ({ ...command, args: [...args.slice(0, start), ...words] }));
  }
  const place = start >= 0 ? start : args.findLastIndex((arg) => !arg.startsWith("-") && !path.includes(arg));
  return place < 0 ? [] : textsFor(args[place] ?? "").map((text) => ({ ...command, args: args.with(place, text) }));
}
