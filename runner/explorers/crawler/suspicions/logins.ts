import type { SideRole } from "../../../../crds/report.ts";
import type { Step } from "../../../../crds/step.ts";
import type { Change } from "../../change.ts";
import type { Suspicion } from "../../explorer.ts";
import { isStatus, writesOf } from "../requests.ts";
import { asksForPassword, complaintsOf, gainedLines, wayOutOf } from "../screen.ts";
import type { Stride } from "../walk.ts";
import { tellingApart } from "./evidence.ts";
import { documented, newControl, newlyWritten, starved } from "./intent.ts";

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
  const expect = tellingApart(after, change);
  if (!before || !expect || (last.failed.head && !last.failed.base)) return undefined;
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
  const wayOut = wayOutOf(after.head);
  if (!before || !wayOut || last.base.blocked || !isLetIn(stride, "head") || isLetIn(stride, "base")) return undefined;
  return {
    title: `A wrong password now logs in at ${before.route}`,
    steps: [...steps, { expect: { noText: wayOut } }],
  };
}
