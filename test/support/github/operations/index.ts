import type { Operations } from "./call.ts";
import { checks } from "./checks.ts";
import { comments } from "./comments.ts";
import { deployments } from "./deployments.ts";
import { gitData } from "./git-data.ts";
import { identity } from "./identity.ts";
import { pulls } from "./pulls.ts";
import { reviews } from "./reviews.ts";

/** What the stand-in serves. */
export const operations: Operations = {
  ...identity,
  ...pulls,
  ...reviews,
  ...comments,
  ...checks,
  ...deployments,
  ...gitData,
};
