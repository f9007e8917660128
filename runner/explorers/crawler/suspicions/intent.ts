import { shorten } from "../../../../lib/text.ts";
import { lackedLibraries } from "../../../checks/outside-lack.ts";
import type { Change } from "../../change.ts";
import type { Screen } from "../screen.ts";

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
  const lack = lackedLibraries(head.lacking)[0] ?? head.lacking.find((one) => one.kind === "data" && isNew(one));
  return lack && `the page needs ${shorten(lack.url, 100)}, which the sandbox refused`;
}

/** Head may want a field filled, or a button pressed, that base does not have. */
export function newControl(
  { pairs }: Screen,
  isRelevant: (pair: Screen["pairs"][number]) => boolean,
): string | undefined {
  const pair = pairs.find((one) => (!one.base || one.isGuess) && isRelevant(one));
  return pair && `head has a new control, ${quote(pair.head.name || pair.head.key)}`;
}
