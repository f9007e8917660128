import type { Step } from "../../crds/step.ts";
import type { Tour } from "./explorer.ts";

/** An episode with the steps that the config gives for a user. Says whether both sides got through them. */
export async function logInAs(tour: Tour, name: string, steps: Step[]): Promise<boolean> {
  tour.begin(`log in as ${name}`);
  for (const step of steps) {
    const { head, base, isFatal } = await tour.perform(step);
    if (isFatal || head.blocked || base.blocked) return false;
  }
  return true;
}
