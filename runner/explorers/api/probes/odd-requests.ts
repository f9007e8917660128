import type { Call } from "../call.ts";
import type { Kit } from "../kit.ts";
import type { Outcome } from "../outcome.ts";
import { resourceOf, saving, validCalls, witnessesOf } from "../resource.ts";
import { labelOf, type Route } from "../route.ts";
import { suspectGarbling } from "../suspicions/read-back.ts";
import { suspectBrokenJson, suspectRefusal } from "../suspicions/refusal.ts";
import { nonAscii } from "./odd-values.ts";
import type { Variation } from "./variation.ts";

/** Sends one odd request. What a write has let in may only do harm when it is read, so it is read back. */
export async function sendVariation(kit: Kit, route: Route, variation: Variation): Promise<void> {
  const { prober, records, doorman } = kit;
  const valid = doorman.loginAt(route) ?? (await records.validCall(route, { withNew: !variation.isOrdinary }));
  const odd = variation.apply(valid);
  const isOddWrite = odd.body !== valid.body || odd.rawBody !== undefined;
  const { create, remove } = resourceOf(kit, route);
  // Odd records are deleted again, so that lists stay short enough to show the next.
  const cleanUp = create === route && remove ? [remove] : [];
  const followers = await validCalls(kit, [...(isOddWrite ? witnessesOf(kit, route) : []), ...cleanUp]);
  const { call, aim } = saving(
    kit,
    odd,
    followers.map((follower) => follower.route),
  );
  const outcome = await prober.try(call, `send ${labelOf(route)} ${variation.name}`);
  const text = String(variation.value).endsWith(nonAscii) ? String(variation.value) : undefined;
  if (variation.isOrdinary && prober.of(route).accepted?.head?.isAccepted) suspectRefusal(prober, outcome);
  if (!outcome.head?.isAccepted) return;
  if (text) suspectBrokenJson(prober, outcome);

  let spoilt: Call | undefined;
  for (const follower of followers) {
    if (follower.route === remove && !call.save) continue;
    const read = await prober.send(aim(follower));
    if (text) suspectGarbling(prober, outcome, read, text);
    suspectBrokenJson(prober, read);
    if (isSpoilt(kit, read)) spoilt = follower;
  }
  if (spoilt && (await prober.send(spoilt)).hasFailed) prober.restart();
}

/** A list that one bad record has broken stays broken, and would hide whatever else is wrong with it. */
function isSpoilt({ prober }: Kit, { call, hasFailed }: Outcome): boolean {
  return hasFailed && !call.route.path.includes("{") && prober.of(call.route).accepted?.hasFailed === false;
}
