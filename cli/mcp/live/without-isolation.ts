import type { Step } from "../../../crds/step.ts";
import { asInlineData } from "../../../report/agent/data.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { isFlag, isScript } from "../../../runner/agents/review/model-code.ts";
import { flawOf } from "../../../runner/agents/tools/steps.ts";
import type { Grants } from "../workspace.ts";
import type { LiveSide, Plan } from "./live-side.ts";

// Without bubblewrap, a command or a variable from an agent would give it a shell on the user's machine that they never
// approved.

/** Throws before any of the steps is taken. */
export function checkSteps(steps: Step[], live: LiveSide, grants: Grants): void {
  for (const [index, step] of steps.entries()) {
    const refusal = commandRefusal(step, live, grants) ?? flawOf(step);
    if (refusal) throw new Misuse(`Step ${index + 1} is refused, and none was performed. ${refusal}`);
  }
}

function commandRefusal(step: Step, { side, context }: LiveSide, grants: Grants): string | undefined {
  if (!("run" in step)) return undefined;
  if (step.tests) return "The project's tests are for the run tool.";
  if (context.sandbox.isolation.isolated) return undefined;
  if (grants.isolation)
    return "The app is not isolated, so no command can be run. The user can install bubblewrap, or allow the project's own programs by starting this server with --no-isolation.";
  const specs = side.services.map(({ spec }) => spec);
  if (!isScript(step, specs)) return undefined;
  const programs = specs.flatMap((spec) => Object.values(spec.programs ?? {})).join(", ");
  return `The app is not isolated, so only the project's own programs can be run, with plain arguments. It has ${programs ? asInlineData(programs) : "none"}.`;
}

export function checkEnv(env: Record<string, string>, { sandbox }: Plan): void {
  if (!sandbox.isolation.isolated && !Object.entries(env).every(isFlag))
    throw new Misuse("The app is not isolated, so env can set only feature flags, to values such as true or 1.");
}
