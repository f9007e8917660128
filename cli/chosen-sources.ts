import type { Report } from "../crds/report.ts";
import { alone } from "../runner/engine/alone.ts";
import type { Checkout } from "../runner/project/checkout.ts";
import type { Sources } from "../runner/project/source.ts";
import type { RunOptions } from "./run.ts";

/** The two sides that a command's options name, and what the change is for where a pull request says it. */
export async function chosenSources(
  checkout: Checkout,
  { all, pr, head, base }: Pick<RunOptions, "all" | "pr" | "head" | "base">,
  ownFiles: string[],
): Promise<{ sources: Sources; description?: string }> {
  // GitHub's client is slow to load.
  if (pr) return (await import("./pull/pull-sources.ts")).pullSources(checkout, pr, base);
  return { sources: all ? alone(await checkout.head(head, ownFiles)) : await checkout.sources(head, base, ownFiles) };
}

/** With what the checkout has to say of those sources, such as a base that was guessed. */
export const withNotes = (report: Report, { notes }: Pick<Checkout, "notes">): Report => ({
  ...report,
  notes: [...[...notes].map((text) => ({ text })), ...report.notes],
});
