import type { Observation } from "../../../session/observation.ts";
import { isStatus, writesOf } from "../requests.ts";
import { asksForPassword, complaintsOf, gainedLines } from "../screen.ts";
import { type ActionRule, doing } from "./doubt.ts";
import { holds, signsOfChange } from "./evidence.ts";
import { documented, newField, newlyWritten, newRule, starved, withdrawn } from "./intent.ts";

const refusalOf = (seen: Observation) => writesOf(seen).find(({ result }) => !isStatus(result, 200, 400))?.result;

/** The texts in the JSON that answered a step's writes. The page may show none of them. */
const messagesOf = (seen: Observation) =>
  writesOf(seen).flatMap(({ reply }) => reply?.text?.slice(0, 2000).match(/(?<=: ?")[^"]{5,200}/g) ?? []);

export const refusedForm: ActionRule = ({ before, last, after }, move, change) => {
  const { head, base } = last;
  const isAccepted = !refusalOf(base) && !base.effects?.invalid && complaintsOf(before.base, base).length === 0;
  const status = refusalOf(head);
  const complaints = move.kind === "form" ? complaintsOf(before.head, head) : [];
  const invalid = head.effects?.invalid;
  if (!isAccepted || move.kind === "link" || status === 429 || !(status || invalid || complaints.length > 0))
    return undefined;
  const expect = signsOfChange(before.base, after.base).find((sign) => !holds(sign, after.head));
  // A request that fails in the background, beside one that succeeds, has kept head from nothing.
  const isDone = writesOf(head).some(({ result }) => isStatus(result, 200, 400)) && complaints.length === 0;
  const isIncidental = status && writesOf(base).length === 0 && complaints.length === 0;
  if (!expect || isDone || isIncidental) return undefined;

  const said = [...complaints, ...gainedLines(before.head, after.head), ...messagesOf(head)];
  const needsLogin = status === 401 || (asksForPassword(after.head) && !asksForPassword(before.head));
  const intent = [
    invalid && `the form now says "${invalid}"`,
    needsLogin && "it now needs a login",
    status !== 404 && status !== 405 && newlyWritten(change, said),
    move.kind === "form" && (!status || status === 400 || status === 422) && newRule(change),
    newField(before, move),
    documented(change, `${move.subject} ${before.route}`),
    !status && withdrawn(change, expect.text),
    starved(after),
  ].find((sign) => typeof sign === "string");
  return { title: `${doing(move, before)} is now refused`, expect, intent };
};
