import type { RequestStep } from "../../crds/step.ts";

/** A redirect is followed unless the step is about the redirect itself. */
export const followsRedirects = ({ expect, save = {} }: RequestStep): boolean =>
  Math.floor((expect?.status ?? 0) / 100) !== 3 &&
  !Object.values(save).some((source) => source.toLowerCase() === "headers.location");
