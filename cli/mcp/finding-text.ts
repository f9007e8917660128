import { join } from "node:path";
import type { Finding } from "../../crds/report.ts";
import { asInlineData } from "../../report/agent/data.ts";
import { findingLines, standingOf } from "../../report/agent/finding.ts";
import { readPatches } from "../../report/patches.ts";
import { locationWords } from "../../report/words.ts";
import { lines } from "./answer.ts";
import type { Kept } from "./reports.ts";

export function briefLine(finding: Finding): string {
  const { id, title, location } = finding;
  return `- ${id}: ${standingOf(finding)}: ${asInlineData(location ? `${title} (${locationWords(location)})` : title)}`;
}

export async function describeFinding(finding: Finding, { report, out }: Kept): Promise<string> {
  const commands = {
    replay: () => `call replay with the id ${finding.id}`,
    apply: (patch: string) => `git apply the file ${join(out.dir, patch)}`,
  };
  const patches = await readPatches({ ...report, findings: [finding] }, out.read);
  return lines(...findingLines(finding, { report, commands, patches }));
}
