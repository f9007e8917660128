import type { SideRole } from "../../../../crds/report.ts";
import type { Step } from "../../../../crds/step.ts";
import type { Change } from "../../change.ts";
import type { Suspicion, Tour } from "../../explorer.ts";
import type { Visit } from "../entrances.ts";
import { asksForPassword, complaintsOf, gainedLines, isStatus, writesOf } from "../screen.ts";
import type { Stride } from "../walk.ts";
import { tellingApart } from "./evidence.ts";
import { documented, newControl, newlyWritten, starved } from "./intent.ts";

const passwordField = /type=["']?password/;

/** After a form with a password was sent. */
export function isLetIn({ before, last, after }: Stride, side: SideRole): boolean {
  if (!before || last[side].blocked || asksForPassword(after[side])) return false;
  const isRefused = writesOf(last[side]).some(({ result }) => !isStatus(result, 200, 400));
  // A page behind the login may have such words too, among many others.
  const isTerse = gainedLines(before[side], after[side]).length < 5;
  return !isRefused && !(isTerse && complaintsOf(before[side], last[side]).length > 0);
}

export function lostLogin(
  stride: Stride,
  doing: string,
  steps: readonly Step[],
  change: Change,
): Suspicion | undefined {
  const { before, last, after } = stride;
  const expect = tellingApart(after.head, after.base, (text) => change.withdraws(text));
  if (!before || !expect || last.failed.head) return undefined;
  const intent =
    (last.head.effects?.invalid && `the form now says "${last.head.effects.invalid}"`) ||
    (newlyWritten(change, gainedLines(before.head, after.head)) ??
      newControl(before, ({ head }) => head.kind !== "link" && head.group !== "") ??
      documented(change, "login password account credentials register") ??
      starved(before));
  return { title: `${doing} at ${before.route} no longer works`, steps: [...steps, { expect }], intent };
}

export function needlessPassword(stride: Stride, steps: readonly Step[]): Suspicion | undefined {
  const { before, last, after } = stride;
  // A refusal in a new form has no password field either. Being let in shows in the way out.
  const wayOut = after.head.controls.find(({ name }) => /(log|sign) ?(out|off)/i.test(name));
  if (!before || !wayOut || last.base.blocked || !isLetIn(stride, "head") || isLetIn(stride, "base")) return undefined;
  return {
    title: `A wrong password now logs in at ${before.route}`,
    steps: [...steps, { expect: { noText: wayOut.name } }],
  };
}

/** A change that opens a page on purpose tends to say so. */
export function openedOnPurpose(change: Change, route: string): string | undefined {
  const saysSo = change.introduces(/\b(public(ly)?|anonymous|guests?|anyone|visitors?|without (a )?log)/i);
  return documented(change, route) ?? (saysSo ? "the change speaks of public access" : undefined);
}

/** Asks for a page as a visitor who is not logged in. */
export async function checkGuard(
  tour: Tour,
  { visit, ...service }: Visit,
  route: string,
  change: Change,
): Promise<void> {
  tour.begin(`ask for ${visit} without logging in`);
  const step = { request: `GET ${visit}`, ...service, headers: { accept: "text/html" }, anonymous: true };
  const { head, base } = await tour.perform(step);
  const [ours, theirs] = [head.replies?.[0], base.replies?.[0]];
  // A page that sends the visitor elsewhere is still guarded, in whatever way.
  if (!ours || !theirs || ours.status !== 200 || head.exchanges?.length !== 1 || passwordField.test(ours.text)) return;
  const first = base.exchanges?.[0]?.result;
  const isTurnedAway = first === 401 || first === 403 || (isStatus(first, 300, 400) && passwordField.test(theirs.text));
  if (!isTurnedAway || typeof first !== "number") return;

  // The page may now be an empty shell, or a request to log in. It is open if it is what a user gets.
  const own = (await tour.perform({ ...step, anonymous: false })).base.replies?.[0];
  const isShell = likeness(ours.text, own?.text ?? "") < 0.6;
  tour.suspect({
    title: `${route} no longer needs a login`,
    steps: [{ ...step, expect: { status: first } }],
    intent: openedOnPurpose(change, route) ?? (isShell ? "a visitor gets another page than a user" : undefined),
  });
}

/** The share of the words in the second page's text that the first has too. */
function likeness(html: string, other: string): number {
  const wordsOf = (text: string) => new Set(text.replace(/<[^<>]*>/g, " ").match(/\p{L}{3,}/gu));
  const [ours, theirs] = [wordsOf(html), wordsOf(other)];
  return [...theirs].filter((word) => ours.has(word)).length / (theirs.size || 1);
}
