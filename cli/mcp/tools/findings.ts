import { join } from "node:path";
import { z } from "zod";
import { type Finding, sideRoleSchema } from "../../../crds/report.ts";
import { plural } from "../../../lib/text.ts";
import { findingLines } from "../../../report/agent-finding.ts";
import { fit } from "../../../report/fit.ts";
import { readPatches } from "../../../report/patches.ts";
import { evidencePath, weightiestFirst } from "../../../report/select.ts";
import { locationWords, replayWords } from "../../../report/words.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { asData, asInlineData } from "../../agent-output.ts";
import { lines } from "../answer.ts";
import { findingFacts, type Kept } from "../reports.ts";
import { tool } from "../tool.ts";
import { findingId } from "./inputs.ts";

const list = tool({
  name: "list_findings",
  title: "List the findings",
  description: "Lists the findings of the last run and of the proofs since, a line each, blocking ones first.",
  input: { blocking: z.boolean().optional().describe("Only those that block, or with false only the others") },
  facts: ["findings"],
  use({ blocking }, { reports }) {
    if (!reports.findings) throw new Misuse("No run has finished yet. Call run, or wait for the one under way.");
    const findings = weightiestFirst(reports.findings.filter((one) => one.blocking === (blocking ?? one.blocking)));
    const { shown, omitted } = fit(findings, { room: 30_000 }, briefLine);
    const text = lines(`${plural(findings.length, "finding")}`, ...shown, omitted > 0 && `and ${omitted} more`);
    return { text, findings: findingFacts(findings) };
  },
});

function briefLine(finding: Finding): string {
  const { id, blocking, attribution, kind, title, location } = finding;
  const standing = [blocking ? "blocking" : "not blocking", attribution, kind, replayWords(finding)].join("; ");
  return `- ${id}: ${standing}: ${asInlineData(location ? `${title} (${locationWords(location)})` : title)}`;
}

const get = tool({
  name: "get_finding",
  title: "Get a finding",
  description:
    "Gives one finding in full: steps, input, expected and actual result, location, log, the fix if there is one, its evidence files, the file that replays it, and the screenshot if a page shows it.",
  input: { id: findingId, side: sideRoleSchema.optional().describe("Whose screenshot to show. Head's unless given") },
  async use({ id, side = "head" }, { reports }) {
    const { finding, ...kept } = reports.find(id);
    const { out } = kept;
    const screenshot = evidencePath(finding.evidence, "screenshot", side);
    const reproduction = (await out.read(finding.reproduction))?.toString() ?? "";
    const text = lines(
      await describeFinding(finding, kept),
      `files, in ${out.dir} until this server ends:`,
      ...finding.evidence.map((item) => `- ${item.side} ${item.kind}: ${item.path}`),
      finding.playwrightTest && `- Playwright test: ${finding.playwrightTest}`,
      `- reproduction: ${finding.reproduction}`,
      `reproduction, whose workflow can go under workflows: in trialrun.yaml: ${asData(reproduction, 8000)}`,
    );
    return { text, image: screenshot === undefined ? undefined : await out.read(screenshot) };
  },
});

export async function describeFinding(finding: Finding, { report, out }: Kept): Promise<string> {
  const commands = {
    replay: () => `call replay with the id ${finding.id}`,
    apply: (patch: string) => `git apply the file ${join(out.dir, patch)}`,
  };
  const patches = await readPatches({ ...report, findings: [finding] }, out.read);
  return lines(...findingLines(finding, { report, commands, patches }));
}

export const findingTools = [list, get];
