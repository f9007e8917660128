import type { Report } from "../crds/report.ts";
import { passes } from "../crds/verdict.ts";

export function renderJunit({ verdict }: Report): string {
  return `<testsuite name="trialrun"><testcase name="verdict">${passes(verdict) ? "" : "<failure/>"}</testcase></testsuite>\n`;
}
