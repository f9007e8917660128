import type { Exchange, Observation } from "../../session/observation.ts";

/** The page that a step loaded in the end, if it loaded one. Frames come after their page, so redirects are followed. */
export function documentOf({ exchanges = [] }: Observation): Exchange | undefined {
  return exchanges.find(({ resourceType, result }) => resourceType === "document" && !isStatus(result, 300, 304));
}

export const isStatus = (result: Exchange["result"] | undefined, from: number, below: number): boolean =>
  typeof result === "number" && result >= from && result < below;

export const writesOf = ({ exchanges = [] }: Observation): Exchange[] =>
  exchanges.filter(({ method }) => !["GET", "HEAD", "OPTIONS"].includes(method));

/** Whether a step gave the app something to keep, on the server or in the browser. */
export const hasSaved = (observation: Observation): boolean =>
  writesOf(observation).some(({ result }) => isStatus(result, 200, 400)) ||
  (!documentOf(observation) && observation.page?.traces?.includes("storage") === true);
