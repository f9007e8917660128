import type { Change } from "../../change.ts";
import type { Answer } from "../answer.ts";
import type { Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { isRemoved, labelOf, type Route, wordsOf } from "../route.ts";
import { namesOf, newSetting, type Sign, toldInDocs, writes } from "./intent.ts";

const openness =
  /\bpublic\w*|anonym\w*|\bguests?\b|optional_?(?:auth|user|login)\w*|AllowAny|OrReadOnly|(?:without|no) (?:a )?(?:log|auth|token|key|sign)\w*|unauthenticated|\b(?:any|every)one\b|open_?(?:paths|routes)|(?:allow|white)_?list|exempt/;
const declaring = /\.(get|post|put|patch|delete|route|handle\w*)\(|\bpath\(/i;

/** A request that base turns away and head serves. `who` completes "now serves". */
export function suspectOpenDoor(prober: Prober, { head, base, call, steps, hasFailed }: Outcome, who: string): void {
  const { route } = call;
  if (!base?.isDenied || !head?.isAccepted || hasFailed || isRemoved(route) || isOnlyANotice(head, base, route)) return;
  const { change } = prober.ground;
  const intent =
    writes(change, openness) ??
    toldInDocs(change, [...namesOf(route), ...wordsOf(route.path).slice(-1)]) ??
    singledOut(change, route) ??
    newSetting(change);
  prober.suspect(`${labelOf(route)} now serves ${who}`, steps, { status: base.firstStatus }, intent);
}

/** Monitors and browsers ask for these with no login. */
const openByCustom =
  /\/(health\w*|ready\w*|live(z|ness)?|ping|version|metrics|docs|openapi\.\w+|favicon\.ico|robots\.txt|manifest\.\w+)\/?$/i;

/** A guard lets a route through by naming its path. */
function singledOut(change: Change, { method, path }: Route): Sign {
  if (method === "GET" && openByCustom.test(path)) return `${path} is usually open to all`;
  const isNamed = ['"', "'"].some((quote) => change.introduces(quote + path + quote));
  const isInRoute = change.files.some(({ added }) =>
    added.some(({ text }) => text.includes(path) && declaring.test(text)),
  );
  return isNamed && !isInRoute ? `the change names "${path}"` : undefined;
}

/** Head still keeps the stranger out, though with another status: a login page, or a reply that says "nobody". */
function isOnlyANotice(head: Answer, base: Answer, { method }: Route): boolean {
  if (head.firstStatus >= 300 || (head.isPage && (!base.isPage || /type=["']?password/.test(head.text)))) return true;
  const said = head.text.trim().slice(0, 500);
  if (method === "GET" && /^(null|\{\})$/.test(said)) return true;
  return /"(user|authenticated|logged_?in|success|ok)": ?(null|false)|"error": ?"/i.test(said);
}
