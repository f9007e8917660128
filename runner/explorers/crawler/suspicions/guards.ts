import type { Change } from "../../change.ts";
import type { Tour } from "../../explorer.ts";
import { routeAt } from "../addresses.ts";
import type { Visit } from "../entrances.ts";
import { isStatus } from "../requests.ts";
import { loginPlace } from "../screen.ts";
import { isNewRoute, openedOnPurpose } from "./intent.ts";

const passwordField = /type=["']?password/;

/** Asks for a page as a visitor who is not logged in. */
export async function checkGuard(tour: Tour, { visit, ...service }: Visit, change: Change): Promise<void> {
  const route = routeAt(visit);
  tour.begin(`ask for ${visit} without logging in`);
  const step = { request: `GET ${visit}`, ...service, headers: { accept: "text/html" }, anonymous: true };
  const { head, base } = await tour.perform(step);
  const [ours, theirs] = [head.replies?.[0], base.replies?.[0]];
  // A page that sends the visitor elsewhere is still guarded, in whatever way.
  if (!ours || !theirs || ours.status !== 200 || head.exchanges?.length !== 1 || passwordField.test(ours.text)) return;
  const first = base.exchanges?.[0]?.result;
  // A script may make the fields of a login page.
  const endsAtLogin = passwordField.test(theirs.text) || loginPlace.test(routeAt(base.exchanges?.at(-1)?.url ?? ""));
  const isTurnedAway = first === 401 || first === 403 || (isStatus(first, 300, 400) && endsAtLogin);
  if (!isTurnedAway || typeof first !== "number") return;

  // The page may now be an empty shell, or a request to log in. It is open if it is what a user gets.
  const own = (await tour.perform({ ...step, anonymous: false })).base.replies?.[0];
  // Base may turn visitors away from any address, also from one that it has no page for.
  if (own?.status !== 200 || isNewRoute(change, route)) return;
  const isShell = likeness(ours.text, own.text) < 0.6;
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
