import { posix } from "node:path";
import { normaliseError } from "../../checks/normalise.ts";
import { kindOfValue } from "./arguments.ts";
import { type Command, flagsIn, shellStep } from "./command.ts";
import { type Doubt, raise } from "./doubts.ts";
import { garbledLine } from "./garbled.ts";
import type { Option } from "./help-options.ts";
import { intentFor, intentToRefuse } from "./intent.ts";
import { withdrawnPhraseIn } from "./messages.ts";
import { hasEndedWell, type Outcome } from "./outcome.ts";
import type { Manner } from "./prober.ts";
import { soundsEndless } from "./restraint.ts";
import { quote } from "./shell.ts";
import { nameOf, type Subject } from "./subject.ts";
import { isOnlyOn, optionOn, topicOf, withoutOptions } from "./topic.ts";

const scratchFile = /cache|\.(log|lock|pid|tmp|bak|pyc)$|-(wal|shm|journal)$/;

export interface Trial extends Manner {
  /** A program may well refuse it. */
  isOdd?: boolean;
  /** The docs show it word for word. */
  isDocumented?: boolean;
}

/** Runs a command on both sides, and raises whatever base did and head no longer does. */
export async function tryCommand(subject: Subject, command: Command, trial: Trial = {}): Promise<Outcome> {
  const { prober, topics } = subject;
  const topic = topicOf(topics, command);
  const options = flagsIn(command).flatMap((flag) => optionOn("head", topics, topic, flag) ?? []);
  const about = [...topic.path, topic.description, ...options.map(({ name, description }) => `${name} ${description}`)];
  const isNewOption = ({ name }: Option) => !optionOn("base", topics, topic, name);
  const isUsedBlindly = (option: Option) =>
    (trial.isGuess && takesFreeValue(option)) || subject.hidden.some(({ name }) => name === option.name);
  const older = withoutOptions(topics, command, isNewOption);
  const isNew = isOnlyOn("head", topics, command);
  const outcome = await prober.run(command, {
    ...trial,
    withoutNew: topic.base && older.args.length < command.args.length ? older : undefined,
    isNew: trial.isNew || isNew,
    isGuess: trial.isGuess || trial.isOdd,
    isWild: trial.isOdd || options.filter(isNewOption).some(isUsedBlindly),
    mayNotEnd: trial.mayNotEnd || soundsEndless(about.join(" ")),
  });
  const isComparable = !isNew && !isOnlyOn("base", topics, command) && trial.isUnderstood?.(outcome.base) !== false;
  if (isComparable) judge(subject, outcome, trial);
  return outcome;
}

const takesFreeValue = (option: Option) =>
  option.placeholder !== undefined && ["file", "folder", "other"].includes(kindOfValue(option));

export function judge(subject: Subject, outcome: Outcome, { isOdd, isDocumented }: Trial = {}): void {
  const { base, head, failed } = outcome;
  if (base.code !== 0 || !hasEndedWell(head) || failed.head) return;
  const doubt =
    head.code === 0
      ? !isOdd && (unwritten(subject, outcome) ?? silent(subject, outcome) ?? garbled(subject, outcome))
      : fails(subject, outcome, { isOdd, isDocumented });
  if (doubt) raise(subject, doubt);
}

const callOf = (subject: Subject, { command }: Outcome) =>
  [nameOf(subject, topicOf(subject.topics, command)), ...flagsIn(command).slice(0, 3)].join(" ");

function fails(subject: Subject, outcome: Outcome, { isOdd, isDocumented }: Trial): Doubt {
  const { before, call, base, head } = outcome;
  // An example that writes may be refused for what an earlier one left behind.
  const isPromised = isDocumented && base.written.length === 0 && !missesFile(subject, outcome);
  const stricter = isOdd ? "the input is odd, and the change may mean to refuse it" : undefined;
  return {
    kind: "fails",
    cause: normaliseError(head.stderr.trim().split("\n").at(-1) ?? "").replace(/(["']).*\1|\S+\.\w+/g, ""),
    title: `${callOf(subject, outcome)} ${isOdd ? "refuses input that it took before" : "worked before and now fails"}`,
    steps: [...before, { ...call, expect: { exitCode: 0 } }],
    intent: intentToRefuse(subject, outcome, isPromised) ?? stricter,
  };
}

/** Docs name files that only their reader has, and a program may start to say so. */
function missesFile({ samples }: Subject, { command, head }: Outcome): boolean {
  const isAbsent = (arg: string) => /^[\w.][\w./-]+$/.test(arg) && !samples.has(arg) && head.stderr.includes(arg);
  return (
    /not? (such|found|exist)|n't (exist|find)|not (find|open|read)/i.test(head.stderr) && command.args.some(isAbsent)
  );
}

function silent(subject: Subject, outcome: Outcome): Doubt | undefined {
  const { before, call, base, head, command } = outcome;
  const word = /\p{L}{3,40}|\S/u.exec(base.stdout.slice(0, 2000).replace(/^[^\p{L}]+(?=\p{L})/u, ""))?.[0];
  if (!word || head.stdout.trim() !== "") return undefined;
  const phrase = withdrawnPhraseIn(base.stdout, "", subject.ground.change);
  const isElsewhere = head.stderr.length > base.stderr.length || head.written.length > base.written.length;
  return {
    kind: "silent",
    cause: topicOf(subject.topics, command).path.join(" "),
    title: `${callOf(subject, outcome)} no longer prints anything`,
    steps: [...before, { ...call, expect: { stdout: word } }],
    intent:
      (phrase && `the change removes "${phrase}"`) ??
      (isElsewhere
        ? "the output seems to go elsewhere now"
        : (newSwitch(subject, command) ?? intentFor(subject, command))),
  };
}

function garbled(subject: Subject, outcome: Outcome): Doubt | undefined {
  const { before, call, base, head, command } = outcome;
  const found = garbledLine(base.stdout, head.stdout);
  if (!found) return undefined;
  return {
    kind: "garbled",
    cause: found.debris,
    title: `${callOf(subject, outcome)} prints ${found.debris} in place of a value`,
    steps: [...before, { ...call, expect: { stdout: found.line } }],
    intent: subject.ground.change.introduces(new RegExp(`["'\`]${found.debris.replace(/\W/g, ".")}`))
      ? `the change adds "${found.debris}"`
      : intentFor(subject, command),
  };
}

function unwritten(subject: Subject, outcome: Outcome): Doubt | undefined {
  const { before, call, base, head, command } = outcome;
  const { change } = subject.ground;
  const path = base.written.find((one) => !head.written.includes(one) && !scratchFile.test(one));
  // Another name or another format is no loss.
  if (!path || head.written.some((one) => !base.written.includes(one))) return undefined;
  const isAskedFor = [...command.args, command.into].some((arg) => arg?.endsWith(path));
  const name = posix.basename(path);
  const hasMoved =
    !isAskedFor &&
    (change.withdraws(name) || change.introduces(/home_?dir|XDG_|expanduser|\.home\(|User\w+Dir|te?mp_?dir/i));
  const check = `test -s ${quote(path)} && echo written || echo 'missing or empty'`;
  // A file that is there already would pass the check without the command.
  if (subject.samples.has(path) || command.files?.[path]) return undefined;
  return {
    kind: "unwritten",
    cause: topicOf(subject.topics, command).path.join(" "),
    title: `${callOf(subject, outcome)} leaves its file missing or empty`,
    steps: [...before, call, { ...shellStep(subject.program, check), expect: { stdout: "written" } }],
    intent: hasMoved ? `the change moves ${name}` : (newSwitch(subject, command) ?? intentFor(subject, command)),
  };
}

/** What a command did by default may have become something to ask for. */
export function newSwitch({ topics }: Subject, command: Command): string | undefined {
  const topic = topicOf(topics, command);
  const option = topic.head?.options.find(
    ({ name }) =>
      /all|verbose|write|force|yes|show|include|print|apply/.test(name) && !optionOn("base", topics, topic, name),
  );
  return option && `the change adds ${option.name}`;
}
