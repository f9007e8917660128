import type { Finding } from "../../../crds/report.ts";
import { dataField } from "../../../report/agent/data.ts";
import { isConfirmedAlone } from "../../../report/select.ts";
import { proveTake } from "../../../runner/agents/review/prove-take.ts";
import type { Take } from "../../../runner/agents/review/take.ts";
import { Checkout } from "../../../runner/project/checkout.ts";
import { withLocalSandbox } from "../../local-run.ts";
import { OutputFolder } from "../../output-folder.ts";
import { type Answer, type Facts, lines } from "../answer.ts";
import { describeFinding } from "../finding-text.ts";
import type { JobContext } from "../job.ts";
import { findingFacts } from "../reports.ts";
import { sourcesOrAlone } from "../target.ts";
import type { Workspace } from "../workspace.ts";
import type { Choice } from "./live-side.ts";

type Proof = NonNullable<Facts["proof"]>;

const meanings: Record<Proof, string> = {
  introduced: "The change breaks these steps.",
  preexisting: "These steps fail with the change and without it.",
  fixed: "These steps fail without the change, and pass with it.",
  confirmed: "These steps fail again and again. There is no change to compare with.",
  held: "No change breaks these steps.",
  open: "The replays could not tell.",
};

/** Replays recorded steps on new builds of the change as it is now, and keeps the findings for later calls. */
export async function proofOf(
  take: Take,
  name: string,
  choice: Choice,
  workspace: Workspace,
  job: JobContext,
): Promise<Answer> {
  const { dir, grants, redactor, reports } = workspace;
  const target = { head: choice.head, pr: choice.pr };
  const out = new OutputFolder(undefined);
  const heard = await withLocalSandbox({ ...target, ...grants, ...job }, redactor, async (environment) => {
    const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
    const sources = await sourcesOrAlone(checkout, choice, job.display.warn);
    return proveTake(environment, { sources, evidence: out }, take, name);
  }).catch(async (error) => {
    await out.discard();
    throw error;
  });
  const { report, outcome, detail, finding } = redactor.redactValue(heard);
  const kept = { report, out, tried: { ...target, sha: report.head.sha } };
  await reports.keep(kept, "proof");

  const proof = outcome === "found" ? proofBy(report.findings.find(({ id }) => id === finding)) : outcome;
  const findings = await Promise.all(report.findings.map((one) => describeFinding(one, kept)));
  const text = lines(`PROOF: ${proof}. ${meanings[proof]}`, ...dataField("why", detail), ...findings);
  return { text, proof, findings: findingFacts(report.findings) };
}

function proofBy(finding: Finding | undefined): Proof {
  if (!finding || finding.attribution === "flaky" || finding.attribution === "unattributed") return "open";
  return isConfirmedAlone(finding) ? "confirmed" : finding.attribution;
}
