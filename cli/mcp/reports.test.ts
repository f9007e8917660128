import { expect, test } from "vitest";
import { sampleFinding, sampleReport } from "../../report/test-support/samples.ts";
import { OutputFolder } from "../output-folder.ts";
import { Reports } from "./reports.ts";

const keptWith = (...findings) => ({
  report: sampleReport({ findings: findings.map((one) => sampleFinding(one)) }),
  out: new OutputFolder(undefined),
});

test("a proof adds to the last run's findings, and cannot make one of them stop blocking", async () => {
  const reports = new Reports();
  await reports.keep(keptWith({ id: "a", blocking: true }), "run");
  await reports.keep(keptWith({ id: "a", blocking: false }, { id: "b", blocking: false }), "proof");
  expect(reports.findings).toMatchObject([
    { id: "a", blocking: true },
    { id: "b", blocking: false },
  ]);
});

test("an earlier run's finding is no longer listed, and can be had until its report is dropped", async () => {
  const reports = new Reports();
  await reports.keep(keptWith({ id: "a" }), "run");
  for (let count = 1; count < 20; count += 1) await reports.keep(keptWith(), "run");
  expect(reports.findings).toEqual([]);
  expect(reports.find("a").finding.id).toBe("a");
  await reports.keep(keptWith(), "run");
  expect(() => reports.find("a")).toThrow("last 20 runs");
});
