import type { PageExpectation } from "../../../../crds/step.ts";
import { comparable, unmetPart } from "../../../session/browser/page-state.ts";
import type { PageState } from "../../../session/observation.ts";
import type { Change } from "../../change.ts";
import { isLastingPlace, placeOf } from "../addresses.ts";
import { gainedLines, linesOf, type Screen } from "../screen.ts";

const maxCandidates = 40;
const maxLength = 80;

/** A replay must show the same, so times and long numbers are left out. */
function lastingParts(lines: string[]): string[] {
  return lines
    .slice(0, maxCandidates)
    .flatMap((line) => line.slice(0, 400).split(/\S{0,40}(?:\d[:/-]\d|\d{5}|\$\{|(?=[a-z]{0,9}\d)[a-z\d]{8})\S{0,40}/i))
    .map((part) =>
      part
        .trim()
        .slice(0, maxLength)
        .replace(/[\uD800-\uDBFF]$/, ""),
    )
    .filter((part) => /[\p{L}\d]/u.test(part))
    .sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)));
}

/** Two lines in a row, which show an order. */
const neighbours = (page: PageState) =>
  linesOf(page).flatMap((line, index, lines) =>
    index > 0 ? [`${lines[index - 1]?.slice(-35)} ${line.slice(0, 35)}`] : [],
  );

/** What a person could check to see that a page went from `before` to `after`, the most telling first. */
export function signsOfChange(before: PageState, after: PageState): PageExpectation[] {
  const place = placeOf(after.url);
  const shownBefore = comparable(before.text);
  const newOrder = neighbours(after).filter((text) => !shownBefore.includes(comparable(text)));
  const signs = [
    ...lastingParts(gainedLines(before, after)).map((text) => ({ text })),
    ...lastingParts(gainedLines(after, before)).map((noText) => ({ noText })),
    ...lastingParts(newOrder).map((text) => ({ text })),
    ...(isLastingPlace(place) ? [{ url: place }] : []),
  ];
  return signs.filter((sign) => holds(sign, after) && !holds(sign, before));
}

export const holds = (expectation: PageExpectation, page: PageState): boolean => !unmetPart(expectation, page);

/** What base's page meets and head's does not. Words that head would still have after a fix come first. */
export function tellingApart({ head, base }: Screen, change: Change): PageExpectation | undefined {
  const signs = signsOfChange(head, base);
  return signs.find(({ text }) => text === undefined || !change.withdraws(text)) ?? signs[0];
}
