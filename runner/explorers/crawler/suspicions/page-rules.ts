import { placeOf, routeAt, templateOf } from "../addresses.ts";
import { documentOf, isStatus } from "../requests.ts";
import { asksForPassword, gainedLines, loginPlace } from "../screen.ts";
import { doing, downloadOf, type PageRule } from "./doubt.ts";
import { tellingApart } from "./evidence.ts";
import { isNewRoute, newlyWritten, openedOnPurpose, starved } from "./intent.ts";

const brokenLink: PageRule = ({ before, last, after }, move, change) => {
  const [ours, theirs] = [documentOf(last.head), documentOf(last.base)];
  if (!before || !move || ours?.method !== "GET" || !isStatus(theirs?.result, 200, 400)) return undefined;
  if (ours.result !== 404 && ours.result !== 410) return undefined;
  const [file] = last.base.effects?.downloads ?? [];
  const expect = file ? downloadOf(file) : tellingApart(after, change);
  if (move.kind === "link") {
    const title = `The link to ${templateOf(move.control?.head.href ?? ours.url)} now leads to a ${ours.result}`;
    return { title, expect, intent: ours.result === 410 ? "410 says that it is gone on purpose" : undefined };
  }
  // A search for nothing may be told so with a 404.
  const intent = newlyWritten(change, gainedLines(before.head, after.head));
  return { title: `${doing(move, before)} now leads to a ${ours.result}`, expect, intent };
};

const blankPage: PageRule = ({ last, after }, _move, change) => {
  const { head, base, route } = after;
  const isBlank = head.text.trim() === "" && head.controls.length === 0 && !head.hasMedia;
  const isServed = isStatus(documentOf(last.head)?.result ?? 200, 200, 400);
  if (!isBlank || !isServed || base.text.trim().length < 10) return undefined;
  return { title: `The page at ${route} is blank`, expect: tellingApart(after, change), intent: starved(after) };
};

/** For a visitor who is not logged in. It also sees a guard in the page's own script, which a request would not. */
const openedPage: PageRule = ({ last, after }, move, change) => {
  const { head, base, route } = after;
  const { step } = last.head;
  const wanted = move?.control?.head.href || ("visit" in step ? step.visit : undefined);
  const isSentAway = asksForPassword(base) && loginPlace.test(placeOf(base.url));
  const isServed = isStatus(documentOf(last.head)?.result ?? 200, 200, 300) && !asksForPassword(head);
  if (!wanted || routeAt(wanted) !== route || loginPlace.test(route) || !isSentAway || !isServed) return undefined;
  if (isNewRoute(change, route)) return undefined;
  return {
    title: `${route} no longer needs a login`,
    expect: { url: placeOf(base.url).replace(/\?.*/, "") },
    intent: openedOnPurpose(change, route) ?? newlyWritten(change, gainedLines(base, head)) ?? starved(after),
  };
};

export const pageRules: PageRule[] = [brokenLink, blankPage, openedPage];
