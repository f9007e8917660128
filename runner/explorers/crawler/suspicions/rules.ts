import { posix } from "node:path";
import type { PageExpectation } from "../../../../crds/step.ts";
import type { Observation } from "../../../session/observation.ts";
import type { Change } from "../../change.ts";
import { placeOf, routeAt, templateOf } from "../addresses.ts";
import type { Move } from "../moves.ts";
import { asksForPassword, complaintsOf, documentOf, gainedLines, isStatus, type Sight, writesOf } from "../screen.ts";
import type { Stride } from "../walk.ts";
import { holds, signsOfChange, tellingApart } from "./evidence.ts";
import { documented, newControl, newlyWritten, starved, withdrawn } from "./intent.ts";
import { openedOnPurpose } from "./logins.ts";

/** A suspicion about the screen that a stride ended on. */
export interface Doubt {
  title: string;
  expect: PageExpectation | undefined;
  intent: string | undefined;
}

/** There is no move where a page was opened by its address. */
type Rule = (stride: Stride, move: Move | undefined, change: Change) => Doubt | undefined;

const contrast = ({ after }: Stride, change: Change) =>
  tellingApart(after.head, after.base, (text) => change.withdraws(text));

const brokenLink: Rule = (stride, move, change) => {
  const { before, last } = stride;
  const [ours, theirs] = [documentOf(last.head), documentOf(last.base)];
  if (!before || !move || !ours || ours.method !== "GET" || !isStatus(theirs?.result, 200, 400)) return undefined;
  if (ours.result !== 404 && ours.result !== 410) return undefined;
  const title =
    move.kind === "link"
      ? `The link to ${templateOf(move.control?.head.href ?? ours.url)} now leads to a ${ours.result}`
      : `${sentence(move)} at ${before.route} now leads to a ${ours.result}`;
  const [file] = last.base.effects?.downloads ?? [];
  const intent = move.kind === "link" ? undefined : newlyWritten(change, gainedLines(before.head, stride.after.head));
  return { title, expect: file ? downloadOf(file) : contrast(stride, change), intent };
};

const blankPage: Rule = (stride, _move, change) => {
  const { head, base, route } = stride.after;
  const isBlank = head.text.trim() === "" && head.controls.length === 0 && !head.hasMedia;
  if (!isBlank || base.text.trim().length < 10 || !isStatus(documentOf(stride.last.head)?.result ?? 200, 200, 400))
    return undefined;
  return { title: `The page at ${route} is blank`, expect: contrast(stride, change), intent: starved(stride.after) };
};

/** For a guard in the page's own script. One on the server shows in a plain request. */
const openedPage: Rule = (stride, move, change) => {
  const { head, base, route } = stride.after;
  const isSentAway = asksForPassword(base) && routeAt(base.url) !== route && /log-?in|sign-?in|auth/i.test(base.url);
  const asked = stride.last.head.step;
  const wanted = move?.control?.head.href ?? ("visit" in asked ? `http://localhost${asked.visit}` : "");
  if (!isSentAway || routeAt(wanted) !== route || /log-?in|sign-?in|auth/i.test(`${head.url}`)) return undefined;
  if (asksForPassword(head) || !isStatus(documentOf(stride.last.head)?.result ?? 200, 200, 300)) return undefined;
  const intent = openedOnPurpose(change, route) ?? newlyWritten(change, gainedLines(base, head));
  return { title: `${route} no longer needs a login`, expect: { url: placeOf(base.url).replace(/\?.*/, "") }, intent };
};

const refusedForm: Rule = (stride, move, change) => {
  const { before, last, after } = stride;
  if (!before || !move || !isOrdinary(move) || move.kind === "link") return undefined;
  const refusalOf = (seen: Observation) => writesOf(seen).find(({ result }) => !isStatus(result, 200, 400))?.result;
  const isAccepted =
    !refusalOf(last.base) && !last.base.effects?.invalid && complaintsOf(before.base, last.base).length === 0;
  const status = refusalOf(last.head);
  const complaints = move.kind === "form" ? complaintsOf(before.head, last.head) : [];
  const invalid = last.head.effects?.invalid;
  if (!isAccepted || status === 429 || !(status || invalid || complaints.length > 0)) return undefined;
  // Head has done what base did, whatever else it says.
  const sign = signsOfChange(before.base, after.base).find((one) => !holds(one, after.head));
  if (!sign) return undefined;

  const said = [...complaints, ...gainedLines(before.head, after.head), ...messagesOf(last.head)];
  const isGone = status === 404 || status === 405;
  const intent =
    (invalid && `the form now says "${invalid}"`) ||
    (status === 401 || (asksForPassword(after.head) && !asksForPassword(before.head))
      ? "it now needs a login"
      : undefined) ||
    (isGone ? undefined : newlyWritten(change, said)) ||
    (newControl(
      before,
      ({ head }) => head.group !== "" && head.group === move.control?.head.group && head.kind !== "button",
    ) ??
      documented(change, `${move.subject} ${before.route}`) ??
      (status ? undefined : withdrawn(change, sign.text)) ??
      starved(after));
  return { title: `${sentence(move)} at ${before.route} is now refused`, expect: sign, intent };
};

const lostDownload: Rule = ({ before, last, after }, move, change) => {
  const [file] = last.base.effects?.downloads ?? [];
  const ours = last.head.effects;
  if (!before || !move || !file || !ours || ours.downloads.length > 0 || ours.openedWindow) return undefined;
  // A menu of formats, or a preview, may now come first.
  const isOffered = after.head.controls.length > before.head.controls.length || after.head.url !== before.head.url;
  if (isOffered || !isOrdinary(move)) return undefined;
  const intent =
    newlyWritten(change, [...ours.dialogs, ...gainedLines(before.head, after.head)]) ??
    (ours.traces.some((trace) => trace === "clipboard" || trace === "print") ? "it now copies or prints" : undefined) ??
    starved(after);
  return { title: `${sentence(move)} at ${before.route} no longer downloads a file`, expect: downloadOf(file), intent };
};

const deadAction: Rule = ({ before, previous, last, after }, move, change) => {
  const ours = last.head.effects;
  if (!before || !move || !ours || !isOrdinary(move) || move.control?.isGuess) return undefined;
  const isQuiet = ours.downloads.length === 0 && !ours.openedWindow && ours.chooser === undefined && !ours.invalid;
  const hasAsked = ours.dialogs.length > (last.base.effects?.dialogs.length ?? 0);
  const start = { head: previous?.head.page ?? before.head, base: previous?.base.page ?? before.base };
  const isSame =
    start.head.text === after.head.text &&
    placeOf(start.head.url).replace(/\?.*|#$/, "") === placeOf(after.head.url).replace(/\?.*|#$/, "");
  if (!isQuiet || hasAsked || !isSame || shapeOf(before.head) !== shapeOf(after.head)) return undefined;
  const signs = signsOfChange(start.base, after.base);
  const unmet = signs.filter((sign) => !holds(sign, after.head));
  // Head may show from the start what base shows only now.
  if (unmet.length * 2 <= signs.length || unmet.every(({ url }) => url !== undefined)) return undefined;

  const expect = unmet.find(({ text }) => !withdrawn(change, text)) ?? unmet[0];
  const isStirred = ours.traces.length > 0 || (last.head.exchanges ?? []).length > 0;
  const isClick = "click" in last.head.step && move.kind !== "choice";
  const intent =
    (isStirred ? withdrawn(change, expect?.text ?? expect?.noText) : undefined) ??
    (isClick ? undefined : (newControl(before, ({ head }) => head.kind === "button") ?? rebound(last.head, change))) ??
    documented(change, move.subject) ??
    starved(after);
  return { title: `${sentence(move)} at ${before.route} no longer has an effect`, expect, intent };
};

/** The first that has a doubt speaks for the rest. */
export const rules: Rule[] = [brokenLink, blankPage, openedPage, lostDownload, refusedForm, deadAction];

/** An app may well become stricter with empty or odd values. */
const isOrdinary = ({ manner }: Move) => manner === undefined || manner === "plausible" || typeof manner === "number";

const sentence = ({ name }: Move) => `Trying to ${name}`;

/** A file's name often holds a date. */
const downloadOf = (file: string) => ({ download: posix.extname(file) || file.replace(/\d.*/, "") || file });

const shapeOf = ({ controls, isCovered }: Sight) => `${isCovered} ${controls.map(({ name }) => name).join()}`;

const messagesOf = (seen: Observation) =>
  writesOf(seen).flatMap(({ reply }) =>
    [...(reply?.text?.slice(0, 2000) ?? "").matchAll(/: ?"([^"]{5,200})"/g)].map(([, text = ""]) => text),
  );

function rebound({ step }: Observation, change: Change): string | undefined {
  const isRebound = "press" in step && [/\b(ctrl|meta|alt|shift)Key\b/].some((modifier) => change.introduces(modifier));
  const key = "press" in step ? step.press.replace(/^(\w+\+)+/, "") : undefined;
  const isDropped =
    key !== undefined &&
    [`"${key}"`, `'${key}'`].some((written) => change.withdraws(written)) &&
    ![`"${key}"`, `'${key}'`].some((written) => change.introduces(written));
  return isRebound || isDropped ? "the change edits which keys are listened for" : undefined;
}
