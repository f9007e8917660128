import type { Answer } from "../answer.ts";
import type { Outcome, Prober } from "../prober.ts";
import { labelOf, type Route, wordsOf } from "../route.ts";
import { isRemoved, namesOf, toldInDocs, writes } from "./intent.ts";

const openness =
  /\bpublic\w*|anonym\w*|\bguests?\b|optional_?(?:auth|user|login)\w*|AllowAny|OrReadOnly|(?:without|no) (?:a )?(?:log|auth|token|key|sign)\w*|unauthenticated|\b(?:any|every)one\b|open_?(?:paths|routes)|(?:allow|white)_?list|exempt/;

/** A request that base turns away and head serves. `who` completes "now serves". */
export function suspectOpenDoor(prober: Prober, { head, base, call, steps, hasFailed }: Outcome, who: string): void {
  const { route } = call;
  if (!base?.isDenied || !head?.isAccepted || hasFailed || isRemoved(route) || isOnlyANotice(head, base, route)) return;
  const { change } = prober.ground;
  const setting = writes(change, /process\.env\.\w+|environ\b.{0,40}|getenv\(.{0,40}/);
  const intent =
    writes(change, openness) ?? toldInDocs(change, [...namesOf(route), ...wordsOf(route.path).slice(-1)]) ?? setting;
  prober.suspect(`${labelOf(route)} now serves ${who}`, steps, { status: base.firstStatus }, intent);
}

/** Head still keeps the stranger out, though with another status: a login page, or a reply that says "nobody". */
function isOnlyANotice(head: Answer, base: Answer, { method }: Route): boolean {
  if (head.firstStatus >= 300 || (head.isPage && (!base.isPage || /type=["']?password/.test(head.text)))) return true;
  const said = head.text.trim().slice(0, 500);
  if (method === "GET" && /^(null|\{\})$/.test(said)) return true;
  return /"(user|authenticated|logged_?in|success|ok)": ?(null|false)|"error": ?"/i.test(said);
}
