import type { NotReached, Report, SideRole, WorkflowRun } from "../../../crds/report.ts";
import { errorLine } from "../../checks/normalise.ts";
import { describeRefusal, refusedCalls } from "../../confirm/refused-calls.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Call } from "../../gateway/protocol.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Side } from "../../side/side.ts";
import { sideRoles } from "../context.ts";
import type { Down } from "../start/startup-trial.ts";

/** What the sides asked of the outside world: what was answered, and what was not. */
export function accountForCalls(
  sides: Side[],
): Pick<Report["ran"], "mocks" | "downloads"> & { notReached: NotReached[] } {
  const entries = sides.flatMap((side) => side.tally.entries);
  const hostsWith = (outcome: Call["outcome"]) => {
    const counts = new Map<string, number>();
    for (const { first, count } of entries) {
      if (first.outcome === outcome) counts.set(first.host, (counts.get(first.host) ?? 0) + count);
    }
    return [...counts].map(([host, calls]) => ({ host, calls }));
  };
  const refused = new Map(
    refusedCalls(entries.map(({ first }) => first)).map((call) => [`${call.host} ${call.outcome}`, call]),
  );
  return {
    mocks: [
      ...hostsWith("mocked"),
      ...hostsWith("mailed"),
      ...hostsWith("mirrored").map(({ host, calls }) => ({ host: `${host} (from npm packages)`, calls })),
    ],
    downloads: hostsWith("downloaded"),
    notReached: [...refused.values()].map((call) => ({
      kind: call.outcome === "download-refused" ? "refused-download" : "unmocked-host",
      subject: call.host,
      detail: describeRefusal(call),
    })),
  };
}

export function notRun({ name, origin, waived, steps }: PlannedWorkflow): WorkflowRun {
  return { name, origin, waived, steps: steps.length, head: "not-run", base: "not-run", evidence: [] };
}

export function describeServices(specs: Record<SideRole, ServiceSpec[]>): Report["ran"]["services"] {
  return sideRoles.flatMap((side) =>
    specs[side].map(({ name, preset, container, image, commands }) => {
      const shown = preset ? { ...commands, start: `(the ${preset} preset)` } : commands;
      return { name, side, commands: Object.values(shown), ...(container && { image }) };
    }),
  );
}

export function sidesNotUp(down: Down, roles: SideRole[]): NotReached[] {
  return roles.flatMap((role) => {
    const failure = down[role];
    if (!failure) return [];
    const detail = [`"${failure.command}" ${failure.what}`, errorLine(failure.log)].filter(Boolean).join(": ");
    return [{ kind: "side" as const, subject: role, detail }];
  });
}
