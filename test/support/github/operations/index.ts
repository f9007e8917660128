import type { Operations } from "./call.ts";
import { checks } from "./checks.ts";
import { comments } from "./comments.ts";
import { deployments } from "./deployments.ts";
import { gitData } from "./git-data.ts";
import { identity } from "./identity.ts";
import { pulls } from "./pulls.ts";

/** What the stand-in serves. */
export const operations: Operations = { ...identity, ...pulls, ...comments, ...checks, ...deployments, ...gitData };
