import { emptyReport, type Report } from "../../../crds/report.ts";
import type { Reason } from "../../../crds/verdict.ts";
import { isFilteredOut, isInNoService } from "../../project/path-filter.ts";
import type { Sources } from "../../project/source.ts";
import { isAlone } from "../alone.ts";
import type { Project } from "./sides.ts";

const ended = ({ head, base }: Sources, reason: Reason, summary: string) =>
  emptyReport(reason, summary, { head: head.commit, base: base.commit });

export function hasNoChange(sources: Sources): Report | undefined {
  if (isAlone(sources) || sources.head.tree !== sources.base.tree) return undefined;
  const summary =
    sources.head.commit.sha === sources.base.commit.sha
      ? "Head is its own merge base, so there is no change to try. Is the base the branch that you meant?"
      : "In the project's folder, head has the same files as base.";
  return ended(sources, "NothingChanged", summary);
}

/** The report of a run whose sides are not worth starting. */
export async function endsAtOnce({ sources, configs, specs }: Project, notes: string[]): Promise<Report | undefined> {
  if (isAlone(sources)) return undefined;
  if (await isFilteredOut(sources, specs.base, configs.trusted)) {
    return ended(sources, "FilteredOut", "The change touches no file under the paths of any service.");
  }
  if (!(await isInNoService(sources, specs.head))) return undefined;
  const published = specs.head.filter(({ isFromBranch }) => !isFromBranch).map(({ name }) => name);
  const summary = `No service would run the change, and these run a published image: ${published.join(", ")}. Name the app's under compose.app, or give it a dockerfile or a start command.`;
  return { ...ended(sources, "NothingFromBranch", summary), notes: notes.map((text) => ({ text })) };
}
