import { emptyReport, type Report, reportSchema } from "../../crds/report.ts";
import { runnerPodName } from "../manifests/runner-pod.ts";
import { modelFor } from "../policy.ts";
import { canonicalRepository } from "../repository.ts";
import { pinsOf } from "../run/status.ts";
import { removeDispensablePods } from "./kept.ts";
import { ended, type Outcome } from "./outcome.ts";
import type { Pass, Phase } from "./pass.ts";
import { admit } from "./phases/admit.ts";
import { awaitApproval } from "./phases/await-approval.ts";
import { awaitRunner } from "./phases/await-runner.ts";
import { awaitTurn } from "./phases/await-turn.ts";
import { awaitUpload, inviteUpload } from "./phases/await-upload.ts";
import { checkDeadline } from "./phases/check-deadline.ts";
import { checkSpec } from "./phases/check-spec.ts";
import { collectResult } from "./phases/collect-result.ts";
import { ensureGateway } from "./phases/ensure-gateway.ts";
import { ensureNamespace } from "./phases/ensure-namespace.ts";
import { ensureRunner } from "./phases/ensure-runner.ts";
import { ensureSides } from "./phases/ensure-sides.ts";
import { observePods } from "./phases/observe-pods.ts";
import { pinCommits } from "./phases/pin-commits.ts";

const maxRestarts = 1;

const phases: Phase[] = [
  checkDeadline,
  checkSpec,
  pinCommits,
  awaitApproval,
  inviteUpload,
  awaitTurn,
  awaitUpload,
  ensureNamespace,
  observePods,
  collectResult,
  ensureGateway,
  ensureRunner,
  ensureSides,
  awaitRunner,
];

/** Takes the run as far as it can go now. A finished run has no outcome: nothing is left to decide. */
export async function advance(pass: Pass): Promise<Outcome | undefined> {
  const { status } = pass.run;
  let outcome = await admit(pass);
  for (const phase of status.verdict ? [] : phases) outcome ??= await phase(pass);

  if (outcome?.kind === "void" && (status.restarts ?? 0) >= maxRestarts) {
    outcome = ended("SandboxLost", `The sandbox was lost again. ${outcome.message}`);
  }
  if (!outcome) await keepMissingReport(pass);
  if (outcome?.kind !== "ended") return outcome;
  return { kind: "ended", report: await conclude(pass, outcome.report) };
}

async function conclude(pass: Pass, report: Report): Promise<Report> {
  try {
    await removeDispensablePods(pass);
    const kept = await keepReport(pass, report);
    // No token outlasts the verdict, not even by a moment.
    await pass.files.grant.remove();
    return kept;
  } catch (error) {
    // These two cannot wait for the store, and leave no namespace up.
    if (["StoreUnavailable", "Interrupted"].includes(report.reason)) return report;
    throw error;
  }
}

async function keepMissingReport(pass: Pass): Promise<void> {
  const { reason, message = "" } = pass.run.status;
  if (reason !== "StoreUnavailable" || (await pass.files.report.exists())) return;
  await keepReport(pass, emptyReport(reason, message));
}

/** Stored before status names it. Which commit was tried is ours to say, not the runner's. */
async function keepReport({ run, files, deps }: Pass, report: Report): Promise<Report> {
  const { head, base } = pinsOf(run.status);
  const mergeBase = { sha: report.base.sha || (run.status.mergeBaseSha ?? ""), label: base.label };
  // Not by the grant, which is gone when a pass has to be repeated.
  const hadRunner = (await files.podNames.read())?.includes(runnerPodName);
  const asker = hadRunner && {
    repository: canonicalRepository(run.spec.repository),
    ownCommits: run.status.ownCommits,
  };
  // The runner cannot tell a model that is withheld from none.
  const withheld = deps.settings.model && asker && modelFor(deps.settings, asker).whyNot;
  const notes = withheld ? [...report.notes, { text: `No agent ran: ${withheld}.` }] : report.notes;
  const text = JSON.stringify({ ...report, head, base: mergeBase, notes });
  const kept = reportSchema.parse(JSON.parse(deps.redactor.redact(text)));
  await files.create();
  await files.report.write(kept);
  return kept;
}
