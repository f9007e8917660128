import { accessRoutes } from "../../crds/access-api.ts";
import type { RunStatus } from "../../crds/pull-request-run.ts";
import { evidencePathSchema, type Report, reportSchema } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { evidenceFolder } from "../../runner/evidence/sink.ts";
import { type OutputFolder, reportFiles } from "../output-folder.ts";
import type { Cluster } from "./follow.ts";

/** Brings a finished run's report and evidence here by its `accessUrl`, since `reportUrl` may ask for sign-on. */
export async function collect(
  { link, signal }: Pick<Cluster, "link" | "signal">,
  { reportUrl = "", accessUrl }: RunStatus,
  out: OutputFolder,
): Promise<Report> {
  const folder = accessUrl + accessRoutes.evidence;
  let url = `${folder}/${reportFiles.json}`;
  let reply = await link.fetch(url, { signal });
  // An operator of an earlier release has the files only below reportUrl.
  if (reply.status === 404) [url, reply] = [reportUrl, await link.fetch(reportUrl, { signal })];
  if (!reply.ok) throw new RunError("SandboxLost", `The operator answered ${reply.status} for the report.`);
  const report = reportSchema.parse(await reply.json());
  const listing = await link.fetch(folder, { signal });
  for (const path of evidencePathSchema.array().parse(await listing.json())) {
    // A sandbox chose the paths, and `--out` may hold the user's own files.
    if (!path.startsWith(`${evidenceFolder}/`)) continue;
    const file = await link.fetch(new URL(path, url).href, { signal });
    const content = Buffer.from(await file.arrayBuffer());
    if (file.ok) await out.put(path, content);
  }
  return report;
}
