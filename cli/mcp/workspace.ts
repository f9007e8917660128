import type { Redactor } from "../../lib/redact.ts";
import type { RunOptions } from "../run.ts";
import type { Jobs } from "./jobs.ts";
import type { Sessions } from "./live/sessions.ts";
import type { Reports } from "./reports.ts";

/** What only the server's command line can say. No tool takes these as input. */
export type Grants = Pick<RunOptions, "isolation" | "allowDownload" | "memory">;

/** What the tools of one server share. */
export interface Workspace {
  /** The real path of the project's folder. */
  dir: string;
  grants: Grants;
  redactor: Redactor;
  jobs: Jobs;
  reports: Reports;
  sessions: Sessions;
}
