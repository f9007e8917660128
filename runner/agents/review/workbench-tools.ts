import type { LimitFunction } from "p-limit";
import { z } from "zod";
import { envSchema, type Step } from "../../../crds/step.ts";
import { isAlone } from "../../engine/alone.ts";
import { firstPass } from "../../engine/passes/pacing.ts";
import { attemptOn } from "../../engine/passes/replays.ts";
import { usersOn } from "../../project/configs.ts";
import type { Crew } from "../crew.ts";
import { quoted } from "../model/quoted.ts";
import { Misuse, type Tool, tool } from "../model/tool.ts";
import { mocksOf, plainMocksSchema } from "../tools/mocks.ts";
import { contentOf, describeSights } from "../tools/sight.ts";
import { flawOf, longestCommand, offeredSteps, withFairTime } from "../tools/steps.ts";
import { hasModelCode, isFlag, isScript } from "./model-code.ts";
import { takeOf, workflowOf } from "./take.ts";
import type { Workbench } from "./workbench.ts";

/** `onBase` gives the agents turns on base, which they share. */
export function workbenchTools(crew: Crew, bench: Workbench, onBase: LimitFunction): Tool[] {
  const logs = tool("logs", "Shows the end of what the app has printed.", z.strictObject({}), () =>
    quoted("log", bench.log.slice(-6000), 6000),
  );
  const tools = [
    performTool(crew, bench),
    restartTool(crew, bench),
    ...(isAlone(crew.context.sides) ? [] : [baseTool(crew, bench, onBase)]),
    lookTool(bench),
    logs,
  ];
  return bench.isOwn ? [...tools, scriptTool(bench)] : tools;
}

function performTool(crew: Crew, bench: Workbench): Tool {
  const schema = z.strictObject({ steps: z.array(z.union(offeredSteps)).min(1).max(20) });
  const description = "Performs steps on the changed app as one user, and records them. It stops at one that fails.";
  return tool("perform", description, schema, async ({ steps }) => {
    const refusal = steps.map((step) => refusalOf(step, crew, bench) ?? flawOf(step)).find(Boolean);
    if (refusal) throw new Misuse(refusal);
    return describeSights(await bench.perform(steps.map((step) => withFairTime(step, crew.context.timeouts))));
  });
}

function refusalOf(step: Step, { context, specs }: Crew, { isOwn }: Workbench): string | undefined {
  if (!("run" in step)) return undefined;
  if (!context.sandbox.isolation.isolated) return "No command can be run here, since the app is not isolated.";
  if (step.tests) return "The project's tests have been run already.";
  if (!isOwn && isScript(step, specs.head)) return "Only the project's programs can be run here, with plain arguments.";
  return undefined;
}

function restartTool({ context: { configs } }: Crew, bench: Workbench): Tool {
  const users = new Map(Object.entries(usersOn(configs)));
  const schema = z.strictObject({
    user: z.string().optional().describe("One of the config's users, who is then logged in"),
    env: envSchema.optional().describe("Variables for every service, such as feature flags"),
    mocks: plainMocksSchema.optional(),
  });
  const description = "Starts the app again from fresh data, and begins a new recording.";
  return tool("restart", description, schema, async ({ user, env = {}, mocks }) => {
    if (user && !users.has(user)) throw new Misuse("The config has no such user. Log in with steps.");
    if (!bench.isOwn && !Object.entries(env).every(isFlag))
      throw new Misuse("Only feature flags can be set here, to values such as true or 1.");
    const login = await bench.restart({ env, mocks: mocksOf(mocks) }, user ? users.get(user) : []);
    return login.length > 0 ? describeSights(login) : "The app is up, on fresh data.";
  });
}

function baseTool({ context, specs, budget }: Crew, bench: Workbench, onBase: LimitFunction): Tool {
  const description =
    "Replays the recording on the app as it was before the change. Of the expectations that failed, only that of the last step is kept.";
  return tool("try_on_base", description, z.strictObject({}), async () => {
    const recording = bench.recordings.at(-1);
    const take = recording && takeOf(recording, recording.sights.at(-1));
    if (!take?.steps.length) throw new Misuse("Nothing is recorded yet.");
    if (hasModelCode(take, specs.head))
      throw new Misuse("Scripts and variables are tried on base only after you conclude.");
    for (const _ of take.steps) budget.takeStep();
    const options = { ...firstPass(context.timeouts.stepMs), record: "views" as const };
    const workflow = workflowOf(take, context.configs, "a model's steps");
    const inTime = { ...context, signal: budget.signal };
    const { steps, failures } = await onBase(() => attemptOn(inTime, "base", workflow, options));
    if (steps.length === 0) return "Base does not start like this.";
    return describeSights(
      steps.map((step, index) => ({ ...step, failures: failures.filter(({ stepIndex }) => stepIndex === index) })),
    );
  });
}

function lookTool(bench: Workbench): Tool {
  const schema = z.strictObject({ from: z.int().min(0).describe("How many characters to skip") });
  return tool("look", "Shows more of the last step's page, reply or output, where it was cut.", schema, ({ from }) => {
    if (!bench.lastSight) throw new Misuse("No step has been performed yet.");
    return quoted("what the app showed", contentOf(bench.lastSight).slice(from), 12_000);
  });
}

function scriptTool(bench: Workbench): Tool {
  const schema = z.strictObject({ command: z.string().min(1), service: z.string().optional() });
  const description = "Runs a shell command in a service's folder, such as a linter or a query. It is not recorded.";
  return tool("run_script", description, schema, async ({ command, service }) => {
    const step = { run: command, service, timeout: longestCommand, expect: { exitCode: "any" as const } };
    return describeSights([await bench.glance(step)]);
  });
}
