import { z } from "zod";
import { sideRoleSchema } from "../../../crds/report.ts";
import { plural } from "../../../lib/text.ts";
import { asData } from "../../../report/agent/data.ts";
import { fit } from "../../../report/fit.ts";
import { evidencePath, weightiestFirst } from "../../../report/select.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { lines } from "../answer.ts";
import { briefLine, describeFinding } from "../finding-text.ts";
import { findingFacts } from "../reports.ts";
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
    const text = lines(plural(findings.length, "finding"), ...shown, omitted > 0 && `and ${omitted} more`);
    return { text, findings: findingFacts(findings) };
  },
});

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

export const findingTools = [list, get];
