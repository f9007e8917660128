import { shorten } from "../../../../lib/text.ts";
import { lackedLibraries } from "../../../checks/outside-lack.ts";
import type { Change, ChangedFile } from "../../change.ts";
import type { Move } from "../move.ts";
import { gainedLines, type Screen } from "../screen.ts";

// Each of these gives a sign that the change means what it does, or nothing.

const quote = (text: string) => JSON.stringify(shorten(text, 80));
const commonWords = /^(the|and|with|for|form|button|submit|click|text|input|page|new|all|name|btn|html|index)$/;

/** A message is seldom in the source whole: values are put into it. */
function piecesOf(line: string): string[] {
  const words = line.slice(0, 200).split(" ");
  const runs = words.slice(2).map((_, index) => words.slice(index, index + 3).join(" "));
  const phrases = line
    .slice(0, 200)
    .split(/[^\p{L} ]+/u)
    .map((phrase) => phrase.trim());
  return [line, ...runs, ...phrases].filter((piece) => piece.length >= 5);
}

export function newlyWritten(change: Change, lines: string[]): string | undefined {
  const line = lines.slice(0, 20).find((one) => piecesOf(one).some((piece) => change.introduces(piece)));
  return line && `the change adds ${quote(line)}`;
}

export function withdrawn(change: Change, line: string | undefined): string | undefined {
  const isGone = line !== undefined && piecesOf(line).some((piece) => change.withdraws(piece));
  return isGone ? `the change removes ${quote(line)}` : undefined;
}

/** Docs or tests that change along with the code, and speak of the same thing. */
export function documented(change: Change, subject: string): string | undefined {
  const words = (subject.toLowerCase().match(/\p{L}{3,30}/gu) ?? []).filter((word) => !commonWords.test(word));
  if (words.length === 0) return undefined;
  const mention = new RegExp(`\\b(${words.slice(0, 20).join("|")})`, "i");
  const file = change.files.find(
    ({ isInert, added, removed }) => isInert && [...added, ...removed].some(({ text }) => mention.test(text)),
  );
  return file && `${file.path} changes with it`;
}

/** Without a library from another host, a page may do nothing for no fault of its own. */
export function starved({ head, base }: Screen): string | undefined {
  const isNew = ({ url }: { url: string }) => !base.lacking.some((other) => other.url === url);
  const suffersMore = head.sufferings.some((error) => !base.sufferings.includes(error));
  const needs = [...lackedLibraries(head.lacking), ...head.lacking.filter(({ kind }) => kind === "data")];
  const lack = needs.find(isNew) ?? (suffersMore ? needs[0] : undefined);
  return lack && `the page needs ${shorten(lack.url, 100)}, which the sandbox refused`;
}

/** Lines of base's page that head's lacks, although the change does not reword them: the sides hold other data. */
export function outOfStep(change: Change, { head, base }: Screen): string | undefined {
  const line = gainedLines(head, base)
    .slice(0, 20)
    .find((one) => !withdrawn(change, one));
  return line && `the sides saved unlike data earlier, and only base shows ${quote(line)}`;
}

/** Head may want a field filled, or a button pressed, that base does not have. */
export function newControl(
  { pairs }: Screen,
  isRelevant: (pair: Screen["pairs"][number]) => boolean,
): string | undefined {
  const pair = pairs.find((one) => (!one.base || one.isGuess) && isRelevant(one));
  return pair && `head has a new control, ${quote(pair.head.name || pair.head.key)}`;
}

export function newField(screen: Screen, { control }: Move): string | undefined {
  const group = control?.head.group;
  return group ? newControl(screen, ({ head }) => head.group === group && head.kind !== "button") : undefined;
}

const timer = /set(Timeout|Interval)|debounce|\}, ?\d{3,6}\)|(delay|duration|interval|_ms)\w{0,9} ?[:=] ?\d/i;

/** On a line with a timer: its kind, each call's last argument, and a named delay. Not what the timer does. */
const timing = /set(Timeout|Interval)|debounce\w*|,[^,(){}]{1,80}\)|(delay|duration|interval|_ms)[^;,]{0,80}/gi;

export function retimed({ files }: Change): string | undefined {
  const timingsIn = (lines: ChangedFile["added"]) =>
    lines.flatMap(({ text }) => (timer.test(text) ? (text.match(timing) ?? []) : [])).join();
  const edits = ({ isInert, status, added, removed }: ChangedFile) => {
    const [now, before] = [timingsIn(added), timingsIn(removed)];
    return !isInert && status === "edited" && now !== "" && before !== "" && now !== before;
  };
  return files.some(edits) ? "the change edits a timer, so the effect may only come at another time" : undefined;
}

/** For an editor that saved by itself. */
export function keptOtherwise(change: Change, screen: Screen): string | undefined {
  const isDelayed = change.introduces(timer) ? "it may now be saved later" : undefined;
  return isDelayed ?? retimed(change) ?? newControl(screen, ({ head }) => head.kind === "button");
}

/** The values that we make up may break a new rule, whose message is a library's and so not in the change. */
export function newRule(change: Change): string | undefined {
  const rule =
    /\b(min|max)_?(len|length|value)\b|(?<!Math)\.(min|max|regex|matches|email|url|uuid|refine|isEmail|isURL|isInt)\(|Validator\b|\bvalidators\b|\b(Length|Regexp|NumberRange)\(|\b(pattern|[gl][te])[=:]|\b(binding|validate):"/i;
  const isWritten = ({ isInert, added }: ChangedFile) => !isInert && added.some(({ text }) => rule.test(text));
  return change.files.some(isWritten) ? "the change writes a rule for what may be entered" : undefined;
}

/** A change that opens a page on purpose tends to say so. */
export function openedOnPurpose(change: Change, route: string): string | undefined {
  const saysSo = change.introduces(/\b(public(ly)?|anonymous|guests?|anyone|visitors?|without (a )?log)/i);
  return documented(change, route) ?? (saysSo ? "the change speaks of public access" : undefined);
}

/** The change writes the route's last name for the first time, in a file's path or in a string. */
export function isNewRoute(change: Change, route: string): boolean {
  const name = route.match(/(?<!:)\b[\w-]{2,}/g)?.findLast((word) => !/^html?$/.test(word));
  if (!name) return false;
  const isAdded = change.files.some(({ status, path }) => status === "added" && path.includes(name));
  return isAdded || change.introduces(new RegExp(`[/"'\`]${name}(?![\\w-])`));
}
