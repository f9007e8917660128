import { distinct } from "../../../lib/lists.ts";
import { type Command, flagsIn } from "./command.ts";
import { raise } from "./doubts.ts";
import { type Input, inputOf } from "./input.ts";
import { intentFor } from "./intent.ts";
import type { Survey } from "./options.ts";
import type { Outcome } from "./outcome.ts";
import { plainCommands } from "./plain-commands.ts";
import { tryCommand } from "./regressions.ts";
import { maxSampleLength } from "./samples.ts";
import { nameOf, type Subject } from "./subject.ts";
import { isOnlyOn, topicOf } from "./topic.ts";
import { inputVariations } from "./variations.ts";

const maxInverses = 6;
const maxSources = 4;
const inverseName =
  /\b(un(?!iq|it|ix|til|der|do|icode|used|known|safe|sort|done|tag|set)[a-z]{3,}|de(code|crypt|compress|serial\w+)|inflate|import|load|restore|extract|from)\b/i;
const inverseDescription = /\b(invers\w+|decod\w+|back (in)?to|reverse the (operation|conversion)|input format)\b/i;

/** A mode that may read what another mode of the program writes. */
interface Inverse {
  name: string;
  /** A call of it with some other input. */
  command: Command;
  /** Its name or its help says so. Otherwise it only refused every sample. */
  isDeclared: boolean;
}

/** Gives the program's own output to the modes that decode, unpack or import, since no sample is in their format. */
export async function probeInverses(subject: Subject, surveys: Survey[]): Promise<void> {
  const sources = surveys
    .flatMap(({ baselines, features }) => [...baselines, ...features.flatMap(({ outcomes }) => outcomes)])
    .filter(hasOutput);
  const inverses = surveys
    .flatMap((survey) => inversesIn(subject, survey))
    .filter(({ command }) => !isOnlyOn("head", subject.topics, command))
    .sort((a, b) => Number(b.isDeclared) - Number(a.isDeclared));
  for (const inverse of inverses.slice(0, maxInverses)) {
    for (const source of likeliestSources(subject, inverse, sources)) {
      if (!(await feed(subject, inverse, source))) continue;
      for (const { command } of inputVariations(subject, source.command).filter(({ isOdd }) => !isOdd)) {
        if (!subject.tour.hasTimeLeft()) return;
        const varied = await tryCommand(subject, command, { isGuess: true, watchesFiles: !!fileOf(source) });
        if (hasOutput(varied)) await feed(subject, inverse, varied);
      }
      break;
    }
  }
}

function inversesIn(subject: Subject, { topic, baselines, features, word }: Survey): Inverse[] {
  const own = baselines[0]?.command ?? plainCommands(subject, topic, word)[0];
  const modes = [
    { words: topic.path, description: topic.description, command: own, isRefused: baselines.length === 0 },
    ...features.map(({ name, option, outcomes }) => ({
      words: [name],
      description: option.description,
      command: outcomes[0]?.command,
      isRefused: outcomes.every(({ base }) => base.code) && (!option.placeholder || option.choices.length > 0),
    })),
  ];
  return modes.flatMap(({ words, description, command, isRefused }) => {
    const isDeclared = inverseName.test(words.join(" ")) || inverseDescription.test(description);
    const isCandidate = command && (isDeclared || (isRefused && inputOf(command, subject.samples)));
    const name = distinct([nameOf(subject, topic), ...words.filter((one) => !topic.path.includes(one))]).join(" ");
    return isCandidate ? [{ name, command, isDeclared }] : [];
  });
}

/** The file that a call was told to write. */
const fileOf = ({ command, base }: Outcome) => base.written.find((path) => command.args.includes(path));

const hasOutput = (outcome: Outcome) =>
  outcome.base.code === 0 && outcome.head.code === 0 && Boolean(fileOf(outcome) ?? outcome.base.stdout.trim());

/** First those that sound like its counterpart: `--to json` for `--from json`, `encode` for `decode`. */
function likeliestSources({ topics }: Subject, { name, command }: Inverse, sources: Outcome[]): Outcome[] {
  const modeOf = (one: Command) => [...topicOf(topics, one).path, ...flagsIn(one)].join(" ");
  const ending = name.slice(-4);
  const kinship = (source: Outcome) =>
    Number(source.command.args.some((arg) => !/\./.test(arg) && arg.endsWith(ending)));
  const others = sources.filter((source) => modeOf(source.command) !== modeOf(command));
  return distinct(others, (source) => [source.base.stdout, fileOf(source)])
    .sort((a, b) => kinship(b) - kinship(a))
    .slice(0, maxSources);
}

/** Whether base accepted what `source` gave. */
async function feed(subject: Subject, inverse: Inverse, source: Outcome): Promise<boolean> {
  if (!subject.tour.hasTimeLeft()) return false;
  const input = inputFor(subject, inverse.command);
  const text = source.base.stdout;
  const file = fileOf(source);
  const isText = !file && text.length <= maxSampleLength && !/[\0\uFFFD]/.test(text);
  const isAlike = isText && text === source.head.stdout;
  const trial = { isGuess: true, isUnderstood: ({ code }: Outcome["base"]) => code === 0 };

  // Where the format may have changed, each side reads its own output, and head is free to refuse base's.
  const after = file ? source.command : { ...source.command, into: "own-output" };
  const trip = isAlike ? input.replacedBy(text) : { ...input.takenFrom(file ?? "own-output"), after };
  const outcome = await tryCommand(subject, trip, trial);
  if (outcome.base.code !== 0) return false;
  if (inverse.isDeclared) raiseLoss(subject, inverse, source, outcome);
  if (isText && !isAlike) await tryCommand(subject, input.replacedBy(text), { ...trial, isOdd: true });
  // Output in lines gets joined, as by `cat old new`, so that a later record meets an earlier one.
  if (isAlike && text.trim().includes("\n")) await tryCommand(subject, input.replacedBy(text.repeat(2)), trial);
  return true;
}

/** A mode with no file and no standard input takes a text as its last argument, or else is given standard input. */
function inputFor({ samples, topics }: Subject, command: Command): Omit<Input, "text"> {
  const { args } = command;
  const takesText = topicOf(topics, command).head?.operands.some(({ isRequired }) => isRequired);
  const asArgument = (text: string) => ({ ...command, args: [...args.slice(0, -1), text.trim()] });
  return (
    inputOf(command, samples) ?? {
      replacedBy: takesText ? asArgument : (stdin) => ({ ...command, stdin }),
      takenFrom: takesText ? asArgument : (from) => ({ ...command, from }),
    }
  );
}

/** There and back, base keeps every word and number of the input. Their layout is free to change. */
function raiseLoss(
  subject: Subject,
  { name }: Inverse,
  source: Outcome,
  { before, call, base, head, command }: Outcome,
) {
  const words = inputOf(source.command, subject.samples)?.text.match(/[\p{L}\d]{1,40}/gu) ?? [];
  if (head.code !== 0 || head.stdout.trim() === "" || !words.every((word) => base.stdout.includes(word))) return;
  const lost = words.find((word) => !head.stdout.includes(word));
  if (!lost) return;
  raise(subject, {
    kind: "lost",
    cause: name,
    title: `${name} no longer gives back all that went in`,
    steps: [...before, { ...call, expect: { stdout: lost } }],
    intent: intentFor(subject, command) ?? intentFor(subject, source.command),
  });
}
