import { emptyReport, type Report } from "../../../crds/report.ts";
import { RunError } from "../../../crds/verdict.ts";
import { messageOf, truncate } from "../../../lib/text.ts";
import type { Sources } from "../../project/source.ts";

/** However a run breaks off, it ends in a report. */
export function errorReport(error: unknown, sources: Partial<Sources> = {}): Report {
  const commits = { head: sources.head?.commit, base: sources.base?.commit };
  if (error instanceof RunError) return emptyReport(error.reason, truncate(error.message, 30_000), commits);
  return emptyReport("InternalError", `Trialrun itself failed: ${truncate(messageOf(error), 2000)}`, commits);
}
