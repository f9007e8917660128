import type { FilePart } from "../../../../crds/step.ts";
import { type Answer, isAbsent } from "../answer.ts";
import { textOf } from "../files.ts";
import { isAcceptedByBoth, type Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { isRemoved, labelOf } from "../route.ts";
import { newMessage, newStatus, type Sign, writes } from "./intent.ts";

const reworking = /encrypt|compress|resiz|convert|thumbnail|\bwebp|expir|\bburn|one.?time|quarantin|approv|dotfiles/;

/** Base gives back the very file that was uploaded, and head's reply lacks the end of it. */
export function suspectLostFile(prober: Prober, upload: Outcome, read: Outcome, file: FilePart): void {
  const { head, base } = read;
  const content = textOf(file);
  const end = content.match(/[^\p{Cc}\uFFFD]{4,60}/gu)?.at(-1);
  if (!end || !isAcceptedByBoth(upload) || base?.text !== content || read.hasFailed || isRemoved(read.call.route))
    return;
  if (!head || head.status === 429 || head.text.includes(end)) return;
  const { change } = prober.ground;
  const intent =
    inReplies(upload, head) ??
    (head.isAccepted ? undefined : (newMessage(change, head) ?? newStatus(change, head.status))) ??
    writes(change, reworking);
  const title = `A file that ${labelOf(upload.call.route)} took no longer comes back whole`;
  prober.suspect(title, read.steps, { text: end }, intent);
}

function inReplies(upload: Outcome, read: Answer): Sign {
  if (upload.head?.status === 202) return "head only promises to save it";
  if (read.isDenied) return "the file may be meant to need a login now";
  if (read.isAccepted) {
    const isWrapped = read.isPage || read.json !== undefined || read.status >= 300;
    return isWrapped ? "head may be meant to show the file in another way" : undefined;
  }
  const isWhereHeadSays = upload.call.save !== undefined || upload.call.route.method === "PUT";
  return isAbsent(read) && !isWhereHeadSays ? "head may keep it under another name" : undefined;
}
