import { emptyReport, type NotReached, type Report, type SideRole } from "../../crds/report.ts";
import { formatDuration } from "../../lib/duration.ts";
import { errorLine } from "../checks/normalise.ts";
import { declaredWorkflows } from "../explorers/declared.ts";
import { startPage } from "../explorers/start-page.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { type ConfigChoice, loadConfigs } from "../project/configs.ts";
import { resolveServices, type ServiceSpec, type Stage } from "../project/services.ts";
import type { Sources } from "../project/source.ts";
import { accountForCalls } from "./account.ts";
import { onBothSides, type RunContext, type RunEnvironment, sideRoles } from "./context.ts";
import { logPath } from "./finding.ts";
import { judge } from "./judge.ts";
import { createSides, timeoutsOf } from "./sides.ts";
import { type StartupTrial, tryStartup } from "./startup-trial.ts";
import { tryWorkflow, type WorkflowTrial } from "./workflow-trial.ts";

/** The whole run, the same on a laptop and in a pod. It throws a `RunError` when it cannot get to a verdict. */
export async function runTrial(environment: RunEnvironment, sources: Sources, choice: ConfigChoice): Promise<Report> {
  const startedAt = Date.now();
  const commits = { head: sources.head.commit, base: sources.base.commit };
  const configs = await loadConfigs(sources, choice);
  if (sources.head.tree === sources.base.tree)
    return emptyReport("NothingChanged", "Head has the same files as base.", commits);
  const specs = await onBothSides((role) => resolveServices(configs[role], sources[role]));

  environment.progress({ state: "doing", message: "Preparing head and base" });
  const stages = stageReporter(environment);
  const sides = await createSides(environment, { sources, configs, specs }, stages.report);
  const context = { ...environment, sources, configs, sides, timeouts: timeoutsOf(configs.base) };
  const startup = await tryStartup(context).finally(stages.stop);
  const upAt = Date.now();
  announce(environment, startup, upAt - startedAt);

  const declared = declaredWorkflows(configs);
  const hasOwn = declared.some(({ waived }) => !waived);
  const workflows = hasOwn ? declared : [...declared, ...startPage(configs, specs.head)];
  const trials = startup.failures.head ? [] : await tryWorkflows(context, workflows, !startup.failures.base);
  await onBothSides(async (role) => {
    await sides[role].observe();
    await environment.evidence.put(logPath(role), Buffer.from(sides[role].log.toString()));
  });

  const findings = [...startup.findings, ...trials.flatMap((trial) => trial.findings)];
  const runs = startup.failures.head ? workflows.map(notRun) : trials.map((trial) => trial.run);
  const unresolved = trials.flatMap((trial) => trial.unresolved ?? []);
  const { notReached, ...calls } = accountForCalls([sides.head, sides.base]);
  return {
    ...emptyReport("NothingBroke", "", commits),
    ...judge({ findings, workflows: runs, down: startup.failures, unresolved }),
    findings: findings.toSorted((a, b) => Number(b.blocking) - Number(a.blocking)),
    notes: configs.notes.map((text) => ({ text })),
    ran: { services: describeServices(specs), workflows: runs, ...calls },
    notReached: [...sidesNotUp(startup), ...trials.flatMap((trial) => trial.notReached), ...notReached],
    isolation: environment.sandbox.isolation,
    timings: { startup: upAt - startedAt, workflows: Date.now() - upAt, total: Date.now() - startedAt },
  };
}

async function tryWorkflows(
  context: RunContext,
  workflows: PlannedWorkflow[],
  baseIsUp: boolean,
): Promise<WorkflowTrial[]> {
  const trials: WorkflowTrial[] = [];
  for (const [index, workflow] of workflows.entries()) {
    context.progress({ state: "doing", message: `Workflow ${index + 1} of ${workflows.length}: ${workflow.name}` });
    const known = trials.flatMap((trial) => trial.findings);
    const trial = await tryWorkflow(context, workflow, { index, baseIsUp, known });
    context.progress({ state: trial.run.head === "passed" ? "done" : "failed", message: workflow.name });
    trials.push(trial);
  }
  return trials;
}

/** Shows what each side is doing while they first come up. */
function stageReporter({ progress }: RunEnvironment) {
  const stages = new Map<SideRole, Stage>();
  let isOn = true;
  return {
    report(role: SideRole, stage: Stage) {
      if (!isOn || stages.get(role) === stage) return;
      stages.set(role, stage);
      progress({
        state: "doing",
        message: sideRoles.map((side) => `${side}: ${stages.get(side) ?? "waiting"}`).join(", "),
      });
    },
    stop() {
      isOn = false;
    },
  };
}

function announce({ progress }: RunEnvironment, { failures }: StartupTrial, tookMs: number): void {
  const down = sideRoles.filter((role) => failures[role]);
  if (down.length === 0) progress({ state: "done", message: `head and base are up (${formatDuration(tookMs)})` });
  for (const role of down) progress({ state: "failed", message: `${role} does not ${failures[role]?.stage}` });
}

function notRun({ name, origin, waived, steps }: PlannedWorkflow): WorkflowTrial["run"] {
  return { name, origin, waived, steps: steps.length, head: "not-run", base: "not-run", evidence: [] };
}

function describeServices(specs: Record<SideRole, ServiceSpec[]>): Report["ran"]["services"] {
  return sideRoles.flatMap((side) =>
    specs[side].map(({ name, commands }) => ({ name, side, commands: Object.values(commands) })),
  );
}

function sidesNotUp({ failures }: StartupTrial): NotReached[] {
  return sideRoles.flatMap((role) => {
    const failure = failures[role];
    if (!failure) return [];
    const detail = [`"${failure.command}" ${failure.what}`, errorLine(failure.log)].filter(Boolean).join(": ");
    return [{ kind: "side" as const, subject: role, detail }];
  });
}
