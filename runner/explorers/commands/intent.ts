import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { oneLine, shorten } from "../../../lib/text.ts";
import type { Change } from "../change.ts";
import { type Command, flagsIn } from "./command.ts";
import { newPhraseIn } from "./messages.ts";
import type { Outcome } from "./outcome.ts";
import type { Subject } from "./subject.ts";
import { optionOn, topicOf } from "./topic.ts";

/** Gives a sign that the change means a command to behave differently, if there is one. */
type Sign = (subject: Subject, command: Command) => string | undefined;

const announcement =
  /\bno longer\b|\bbreaking\b|\bdeprecated\b|\bnow (requires?|needs?|exits?|fails?|rejects?|refuses?|writes?|prints?|goes|hides?|skips?|defaults?|silent|quiet)\b/i;
/** A path or an address is one word, so that a link to the project does not name its program. */
const wordsOf = (text: string): string[] => text.match(/[\w-]+(?:[./]+[\w-]+)*/g) ?? [];
const inertFiles = (change: Change) => change.files.filter(({ isInert }) => isInert);

const announced: Sign = ({ ground: { change } }) => {
  const lines = inertFiles(change).flatMap(({ added }) => added);
  const line = lines.find(({ text }) => announcement.test(text) && change.introduces(text.trim()));
  return line && `the change says "${shorten(oneLine(line.text), 100)}"`;
};

const helpChanged: Sign = ({ topics }, command) => {
  const topic = topicOf(topics, command);
  const flag = flagsIn(command).find(
    (one) => !isDeepStrictEqual(optionOn("base", topics, topic, one), optionOn("head", topics, topic, one)),
  );
  if (flag) return `the help for ${flag} changed`;
  const [before, after] = [topic.base, topic.head].map((usage) =>
    [...(usage?.operands ?? []), ...(usage?.options ?? [])]
      .filter(({ isRequired }) => isRequired)
      .map(({ name }) => name),
  );
  return isDeepStrictEqual(before, after) ? undefined : "the help asks for other arguments";
};

const exampleWithdrawn: Sign = ({ pages }, command) => {
  const isIn = (examples: Command[][]) => examples.flat().some((other) => isDeepStrictEqual(other, command));
  return isIn(pages.base) && !isIn(pages.head) ? "the docs no longer show this example" : undefined;
};

const inputChanged: Sign = ({ ground: { change }, service, topics }, { args, from }) => {
  const named = [...args, from ?? ""].filter((arg) => arg && !topicOf(topics, { args }).path.includes(arg));
  const places = named.map((arg) => posix.join("/", service.dir, arg, "/"));
  const file = change.files.find(({ path }) => places.some((place) => `/${path}/`.startsWith(place)));
  return file && `the change edits ${file.path}`;
};

/** A line that only gained words, such as a synopsis with one more option, takes nothing back. */
const docsOrTestsChanged: Sign = ({ ground: { change }, topics, program }, command) => {
  const topic = topicOf(topics, command);
  const flags = flagsIn(command).flatMap((flag) => optionOn("base", topics, topic, flag)?.flags ?? flag);
  const names = [topic.path.at(-1) ?? program.name, ...flags];
  const isLauncher = (word: string) => topic.path.length === 0 && /[./]/.test(word) && program.launcher.endsWith(word);
  const file = inertFiles(change).find(({ added, removed }) => {
    const kept = new Set(added.flatMap(({ text }) => wordsOf(text)));
    const takenBack = removed
      .map(({ text }) => wordsOf(text))
      .filter((words) => !words.every((word) => kept.has(word)));
    const isExplained = (flag: string) => flag.startsWith("--") && kept.has(flag) && change.introduces(flag);
    return takenBack.flat().some((word) => names.includes(word) || isLauncher(word)) || flags.some(isExplained);
  });
  return file && `${file.path} changed with it`;
};

const signs = [helpChanged, exampleWithdrawn, inputChanged, announced, docsOrTestsChanged];

export const intentFor: Sign = (subject, command) => signs.map((sign) => sign(subject, command)).find(Boolean);

const constraint =
  /required\w*\b|mutually_?exclusive|\.conflicts\(|\.demand|\.strict\w*\(|choices|(Exact|No|M\w+imumN)Args|validat|safeParse|click\.(Choice|IntRange|Path)/i;
const parserComplaint = /required|not allowed|cannot be used|invalid|unknown|unrecognized|missing|too many|accepts/i;
const failingExit = /\b[eE]xit(Code)? ?[(=]|\breturn ([1-9]|(nil, )?err)\b|SystemExit|\b[fF]atal\w*\(/;
const manifest =
  /(^|\/)(package(-lock)?\.json|[\w-]+[.-]lock(\.yaml)?|go\.mod|pyproject\.toml|setup\.\w+|requirements\S*)$/;
const surplus = /too many arguments|(unexpected|unknown|extra) (extra )?argument/i;

/** For a command that head refuses. A new message does not excuse refusing what the docs still promise. */
export function intentToRefuse(
  subject: Subject,
  { command, base, head }: Outcome,
  isPromised = false,
): string | undefined {
  const { change } = subject.ground;
  const [before, after] = [`${base.stderr}\n${base.stdout}`, `${head.stderr}\n${head.stdout}`];
  const phrase = newPhraseIn(after, before, change);
  if (phrase && !isPromised) return `the change adds "${phrase}"`;
  if (change.introduces(constraint) && parserComplaint.test(after)) return "the change adds a rule for the arguments";
  const updatesParser = surplus.test(after) && change.files.some(({ path }) => manifest.test(path));
  if (updatesParser && !isPromised) return "the change updates a library, which may be stricter about arguments";
  const didNothing = base.stdout.trim() === "" && base.written.length === 0;
  if (didNothing && !isPromised && change.introduces(failingExit)) return "the change reports an error that base hid";
  const isOnlyTheCode = head.stderr.trim() === "" || before.includes(head.stderr.trim());
  const editsExit = change.files.some(({ added }) => added.some(({ text }) => failingExit.test(text)));
  if (isOnlyTheCode && editsExit) return "the change sets the exit code";
  return intentFor(subject, command);
}
