import { isAbsent } from "../answer.ts";
import { bareCall, type Call } from "../call.ts";
import type { Kit } from "../kit.ts";
import { learnFrom, learnFromRecord } from "../learning.ts";
import type { Outcome } from "../outcome.ts";
import { collectionOf, fieldsOf, isRemoved, labelOf, type Route, takesBody, type Upload } from "../route.ts";
import { suspectOpenDoor } from "../suspicions/access.ts";
import { suspectRefusal } from "../suspicions/refusal.ts";
import { isAuthHeader } from "../tokens.ts";
import { asWord } from "../words.ts";
import { findPrefix } from "./scouting.ts";

const maxAttempts = 8;

/** Sends a route what seems valid, and learns from its refusals until head accepts. */
export async function makeContact(kit: Kit, route: Route): Promise<void> {
  const { prober, records, doorman } = kit;
  const experience = prober.of(route);
  if (takesBody(route) && !route.body) learnFromReads(kit, route);
  const remedies = remediesFor(kit, route);
  let refused: Outcome | undefined;
  for (let attempt = 0; attempt < maxAttempts; attempt += 1) {
    const call = doorman.loginAt(route) ?? (await records.validCall(route));
    const outcome = await prober.try(call);
    const { head, base } = outcome;
    // The route may only be declared in a way that we cannot read.
    if (isRemoved(route) && head && !head.isPage && (head.isAccepted || head.status === 500)) route.code.head = "";
    if (isRemoved(route)) return;
    if (attempt === 0 && isAbsent(head) && isAbsent(base) && (await findPrefix(kit, route))) continue;
    if (base?.isDenied) {
      experience.needsLogin = true;
      if (base.status === 403 && isKnownToBase(kit)) suspectOpenDoor(prober, outcome, "a user who lacks the right");
    }
    if (head?.isAccepted || (base?.isAccepted && !experience.accepted)) prober.keepAsAccepted(route, outcome);
    if (base?.isAccepted && !head?.isDenied) refused ??= outcome;
    if ((head?.isDenied || base?.isDenied) && (await doorman.getPast(call))) continue;
    if (base?.isAccepted) refused ??= outcome;

    // Base is taught too, or there would be nothing to compare with.
    const refusals = [head, base].filter((answer) => answer && [400, 409, 415, 422].includes(answer.status));
    const [refusal] = refusals;
    if (head?.isAccepted && (!refusal || attempt > 0)) break;
    if (refusal && learnFrom(refusal, route)) continue;
    const isWorthRemedy = !head?.isAccepted && !base?.isAccepted && (refusal || (head?.status ?? 0) >= 500);
    if (!isWorthRemedy || !remedies.next().value) break;
  }
  if (refused) suspectRefusal(prober, refused, { wasMended: experience.accepted?.head?.isAccepted });
  if (experience.accepted?.base?.isAccepted) await tryAsOldClient(kit, route);
}

const isKnownToBase = ({ prober, routes }: Kit) =>
  routes.some((route) => prober.of(route).needsLogin && prober.of(route).accepted?.base?.isAccepted);

/** Leaves out the fields that the change brings in, and goes on doing so if head allows it. */
async function tryAsOldClient({ prober, records }: Kit, route: Route): Promise<void> {
  const isNew = (name: string) =>
    !asWord(name).test(route.code.base ?? "") && prober.ground.change.introduces(asWord(name));
  const added = Object.entries(fieldsOf(route)).filter(([name]) => isNew(name));
  if (added.length === 0) return;
  for (const [, field] of added) field.isNew = true;
  const outcome = await prober.try(await records.validCall(route), `send ${labelOf(route)} without its new fields`);
  suspectRefusal(prober, outcome, { wasMended: true });
  for (const [, field] of added) field.isNew = outcome.head?.isAccepted && outcome.base?.isAccepted;
}

/** What to try when a refusal says nothing that can be used. Each step changes what is known of the route. */
function* remediesFor(kit: Kit, route: Route): Generator<true> {
  if (!takesBody(route)) {
    const options = Object.values(route.query).filter(({ isRequired }) => !isRequired);
    for (const option of options) option.isRequired = true;
    if (options.length > 0) yield true;
    return;
  }
  if (route.upload) yield* remediesForUpload(route, route.upload);
  if (learnFromReads(kit, route)) yield true;

  route.isForm = !route.isForm;
  yield true;
  route.isForm = !route.isForm;

  const optional = Object.values(fieldsOf(route)).filter(
    ({ isRequired, example }) => !isRequired && example === undefined,
  );
  if (optional.length === 0 || optional.length === Object.keys(fieldsOf(route)).length) return;
  for (const field of optional) field.isUnwanted = true;
  yield true;
}

/** Other kinds of file, and then none: code near the route's may be all that takes one. */
function* remediesForUpload(route: Route, upload: Upload): Generator<true> {
  const [tried = "txt", ...others] = upload.kinds;
  for (const kind of [...new Set([tried, ...others, "png", "txt", "csv"])].slice(1, 4)) {
    route.upload = { ...upload, kinds: [kind] };
    yield true;
  }
  route.upload = undefined;
  yield true;
  route.upload = upload;
}

function learnFromReads({ prober, routes }: Kit, route: Route): boolean {
  const reads = routes.filter(
    ({ method, path }) => method === "GET" && collectionOf(path) === collectionOf(route.path),
  );
  return reads.some((read) => learnFromRecord(prober.of(read).accepted?.head?.json ?? null, route));
}

/** Sends the requests of the docs as they are written. */
export async function sendExamples({ prober }: Kit, route: Route): Promise<void> {
  for (const { address, headers = {}, json, form, body, isDocumented } of route.examples) {
    const own = Object.entries(headers).filter(
      ([name]) => !isAuthHeader(name) || Object.keys(prober.auth).length === 0,
    );
    const call: Call = {
      ...bareCall(route),
      address,
      headers: Object.fromEntries(own),
      body: json ?? form,
      isForm: form !== undefined,
      rawBody: body,
    };
    const outcome = await prober.try(call, `send ${labelOf(route)} as the docs do`);
    // An id in the docs stands for any, so it may be right on one side only.
    const namesRecord = route.path.includes("{") && isAbsent(outcome.head);
    if (isDocumented && !namesRecord) suspectRefusal(prober, outcome, { isDocumented });
    if (outcome.head?.isAccepted && !prober.of(route).accepted) prober.keepAsAccepted(route, outcome);
  }
}
