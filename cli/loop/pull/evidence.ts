import { type Report, reportSchema } from "../../../crds/report.ts";
import { maxReproductionBytes } from "../../../crds/reproduction.ts";
import { readUpTo } from "../../../lib/bytes.ts";
import { parseJson } from "../../../lib/json.ts";
import { isWeighty, pageFile } from "../../../report/select.ts";
import { evidenceFolder } from "../../../runner/evidence/sink.ts";
import { type OutputFolder, reportFiles } from "../../output-folder.ts";

const timeoutMs = 30_000;
const maxFindings = 20;

/** The report beside the check's page, with its reproductions and patches. GitHub's token is not sent there. */
export async function fetchReport(
  { detailsUrl, sha }: { detailsUrl?: string; sha: string },
  out: OutputFolder,
  signal: AbortSignal,
): Promise<Report | undefined> {
  const page = URL.parse(detailsUrl ?? "");
  if (!page || !/^https?:$/.test(page.protocol) || !page.pathname.endsWith(`/${pageFile}`)) return undefined;
  const get = (path: string) => download(new URL(path, page), signal).catch(() => void signal.throwIfAborted());
  const report = reportSchema.safeParse(parseJson(String(await get(reportFiles.json)))).data;
  if (report?.head.sha !== sha) return undefined;
  const paths = report.findings
    .filter(isWeighty)
    .slice(0, maxFindings)
    .flatMap(({ reproduction, fix }) => [reproduction, fix?.patch ?? []].flat());
  for (const path of paths.filter((each) => each.startsWith(`${evidenceFolder}/`))) {
    const content = await get(path);
    if (content) await out.put(path, content);
  }
  return report;
}

/** Whoever may write a check chooses its link, so the token goes only to the host that the user has named. */
function signOnFor({ origin }: URL): Record<string, string> {
  const { TRIALRUN_EVIDENCE_URL: home = "", TRIALRUN_EVIDENCE_TOKEN: token } = process.env;
  return token && URL.parse(home)?.origin === origin ? { authorization: `Bearer ${token}` } : {};
}

async function download(url: URL, signal: AbortSignal): Promise<Buffer | undefined> {
  const { ok, body } = await fetch(url, {
    headers: signOnFor(url),
    redirect: "error",
    signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
  });
  if (!ok || !body) return void (await body?.cancel());
  return readUpTo(body, maxReproductionBytes);
}
