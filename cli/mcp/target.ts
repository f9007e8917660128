import { RunError } from "../../crds/verdict.ts";
import { Misuse } from "../../runner/agents/model/tool.ts";
import { alone } from "../../runner/engine/alone.ts";
import type { Checkout } from "../../runner/project/checkout.ts";
import { gitOrNothing } from "../../runner/project/git.ts";
import type { Sources } from "../../runner/project/source.ts";
import { chosenSources } from "../chosen-sources.ts";
import type { LocalOptions } from "../local-run.ts";

/** What is tried. With neither, it is the working tree. */
export type Target = Pick<LocalOptions, "head" | "pr">;

/** What was tried, and at which commit. */
export interface Tried extends Target {
  sha: string;
}

/** A pull request is named by number alone, so that it is one of the project's own remote. */
export function targetOf({ head, pr }: { head?: string; pr?: number }): Target {
  if (head !== undefined && pr !== undefined) throw new Misuse("Give either head or pr.");
  return pr === undefined ? { head } : { pr: { number: pr } };
}

export const isWorkingTree = ({ head, pr }: Target): boolean => head === undefined && pr === undefined;

/** An agent mends the working tree. But one that lacks the commit may never have had the failure, and would call it gone. */
export async function whereToReplay(tried: Tried | undefined, cwd: string): Promise<Target> {
  if (!tried || isWorkingTree(tried)) return {};
  const isCheckedOut = (await gitOrNothing(["merge-base", "--is-ancestor", tried.sha, "HEAD"], { cwd })) !== undefined;
  if (isCheckedOut) return {};
  return tried.pr ? { pr: tried.pr } : { head: tried.sha };
}

/** Head stands alone where no base was asked for and none can be found. `warn` is told why. */
export async function sourcesOrAlone(
  checkout: Checkout,
  change: Target & { base?: string },
  warn: (message: string) => void,
): Promise<Sources> {
  try {
    return (await chosenSources(checkout, change, [])).sources;
  } catch (error) {
    if (change.pr || change.base !== undefined || !(error instanceof RunError)) throw error;
    const head = await checkout.head(change.head, []);
    warn(`There is no base. ${error.message}`);
    return alone(head);
  }
}
