import { Readable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { collect } from "../../cli/cluster/collect.ts";
import { fetchReport } from "../../cli/loop/pull/evidence.ts";
import { OutputFolder } from "../../cli/output-folder.ts";
import { publicUrl, someSite } from "../../operator/sign-on/test-support/site.ts";
import { headSha } from "../../operator/test-support.ts";
import { temporaryFolder } from "../support/project.ts";

const { signal } = new AbortController();

async function setUp(signOn?: false) {
  const site = await someSite(signOn);
  const run = await site.addRun();
  await run.files.evidence.add("evidence/a.log", Readable.from([Buffer.from("kept")]), 100);
  const direct = (url: string) => url.replace(publicUrl, `http://127.0.0.1:${site.listening.people}`);
  const status = { reportUrl: direct(run.evidence("report.json")), accessUrl: direct(run.accessUrl) };
  return { site, run, direct, status, out: new OutputFolder(await temporaryFolder()) };
}

test("run --cluster fetches the report and evidence behind sign-on, by accessUrl", async () => {
  const { status, out } = await setUp();
  expect(await collect({ link: { fetch }, signal }, status, out)).toMatchObject({ verdict: "Failed" });
  expect(String(await out.read("evidence/a.log"))).toBe("kept");
});

test("run --cluster falls back on reportUrl where the operator has no files below accessUrl", async () => {
  const { status, out } = await setUp(false);
  const link = {
    fetch: (url: string) => fetch(url.replace(`${status.accessUrl}/evidence/`, `${status.accessUrl}/none/`)),
  };
  expect(await collect({ link, signal }, status, out)).toMatchObject({ verdict: "Failed" });
  expect(String(await out.read("evidence/a.log"))).toBe("kept");
});

test("loop --pr sends the provider's token to the host that the user named, and to no other", async () => {
  const { site, run, direct, out } = await setUp();
  onTestFinished(() => void vi.unstubAllEnvs());
  const check = { detailsUrl: direct(run.evidence()), sha: headSha };
  vi.stubEnv("TRIALRUN_EVIDENCE_TOKEN", await site.provider.jwt("shopper"));
  vi.stubEnv("TRIALRUN_EVIDENCE_URL", publicUrl);
  expect(await fetchReport(check, out, signal)).toBeUndefined();
  vi.stubEnv("TRIALRUN_EVIDENCE_URL", direct(publicUrl));
  expect(await fetchReport(check, out, signal)).toMatchObject({ verdict: "Failed" });
});
