import { shows } from "../answer.ts";
import type { Call } from "../call.ts";
import type { Kit } from "../kit.ts";
import type { Outcome } from "../outcome.ts";
import { resourceOf, validCalls } from "../resource.ts";
import { isRemoved, labelOf, paramsOf, type Route } from "../route.ts";
import { namesOf, toldInDocs } from "../suspicions/intent.ts";
import { marksOf, ofPaging } from "../suspicions/read-back.ts";
import { asWord } from "../words.ts";

const raceSize = 6;
/** More than the usual pool of connections holds. */
const floodSize = 12;

const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);

/** Sends requests at once and over again, for races and for what is taken and not given back. */
export async function sendBursts(kit: Kit, route: Route): Promise<void> {
  const { prober, records } = kit;
  if (route.method !== "GET") await raceForOne(kit, route);
  if (route.method === "POST") await raceToSave(kit, route);

  const valid = await records.validCall(route);
  const unknown = Object.fromEntries(
    paramsOf(route.path)
      .slice(-1)
      .map((name) => [name, "999999"]),
  );
  const refused: Call = { ...valid, params: { ...valid.params, ...unknown }, body: valid.body && {} };
  prober.begin(`send ${labelOf(route)} many times`);
  for (const call of [valid, refused, valid]) await prober.burst(times(floodSize, call));
  await prober.send(valid);
}

/** The same write several times at once, where only one should win. */
async function raceForOne({ prober, records }: Kit, route: Route): Promise<void> {
  const call = await records.validCall(route, { isOwn: true });
  prober.begin(`send ${labelOf(route)} several times at once`);
  const statuses = await prober.burst(times(raceSize, call));
  const steps = prober.tour.steps;
  if (
    !statuses ||
    isRemoved(route) ||
    [...statuses.head, ...statuses.base].some((one) => one === 0 || one === 429 || one >= 500)
  )
    return;
  const won = statuses.base.filter((status) => status < 300);
  const wonOnHead = statuses.head.filter((status) => status === won[0]).length;
  // A quota that was raised also lets more through, but not all.
  const mayBeQuota =
    wonOnHead < raceSize && (won.length > 1 || prober.ground.change.introduces(asWord(String(wonOnHead))));
  if (wonOnHead <= won.length || mayBeQuota) return;

  // If head also takes one more on its own, this is no race: the rule itself is gone.
  const again = await prober.send(call);
  const isRuleGone = again.head?.isAccepted;
  if (
    isRuleGone &&
    (route.method === "DELETE" ||
      won.length > 1 ||
      !/exist|taken|duplicate|already|unique/i.test(again.base?.text ?? ""))
  )
    return;
  const { change } = prober.ground;
  const intent = isRuleGone ? (toldInDocs(change, namesOf(route)) ?? ruleWithdrawn(again)) : undefined;
  const title = `${labelOf(route)} accepts ${isRuleGone ? "a repeated request that it refused" : "too many requests that come at once"}`;
  prober.suspect(title, steps, { statuses: statuses.base }, intent);
}

function ruleWithdrawn({ base, call }: Outcome): string | undefined {
  const said = base?.text.match(/[A-Za-z][\w ]{7,80}/g) ?? [];
  const isStillWritten = said.some((piece) => call.route.code.head?.includes(piece));
  const isIdempotent =
    /idempoten|upsert|existing/i.test(call.route.code.head ?? "") &&
    !/idempoten|upsert|existing/i.test(call.route.code.base ?? "");
  return isStillWritten && !isIdempotent ? undefined : "head's route no longer has the refusal that base gives";
}

/** Different records at once, all of which should be kept. */
async function raceToSave(kit: Kit, route: Route): Promise<void> {
  const { prober } = kit;
  const { create, lists } = resourceOf(kit, route);
  const [list, single, ...calls] = await validCalls(
    kit,
    create === route ? [...lists, ...times(1 + raceSize, route)] : [],
  );
  if (!list || !single || lists.length === 0) return;
  const wordOf = (call: Call) => marksOf({ call })[0]?.word ?? "";
  prober.begin(`save several records at once with ${labelOf(route)}`);
  const statuses = await prober.burst(calls);
  if (!statuses || [...statuses.head, ...statuses.base].some((status) => status >= 300 || status === 202)) return;
  await prober.send(single);
  const read = await prober.send(list);
  const { head, base, steps } = read;
  // The record that was saved alone shows that the list is neither paged nor filtered against ours.
  const [words, witness] = [calls.map(wordOf), wordOf(single)];
  if (!witness || !shows(head, witness) || !words.every((word) => shows(base, word))) return;
  // Which one wins differs from run to run, but it is seldom one in the middle.
  const lost = words.filter((word) => !shows(head, word));
  const text = lost[Math.floor(lost.length / 2)];
  const intent = ofPaging(prober.ground.change, read);
  if (text) prober.suspect(`${labelOf(route)} loses records that are saved at once`, steps, { text }, intent);
}
