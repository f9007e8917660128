import { z } from "zod";
import { type Config, configSchema, serviceNameSchema } from "../../../crds/config.ts";
import { formatProblems, overlayConfig } from "../../../crds/config-file.ts";
import { RunError } from "../../../crds/verdict.ts";
import { paragraphs } from "../../../lib/text.ts";
import { lastLines } from "../../checks/normalise.ts";
import { type Attempt, attempt } from "../../confirm/attempt.ts";
import { describeRefusal, refusedCalls } from "../../confirm/refused-calls.ts";
import { firstPass } from "../../engine/passes/pacing.ts";
import { sessionOptions } from "../../engine/passes/replays.ts";
import { bringUpAlone } from "../../engine/start/second-guess.ts";
import { createLoneSide } from "../../engine/start/sides.ts";
import type { Call } from "../../gateway/protocol.ts";
import type { LoadedConfig } from "../../project/configs.ts";
import type { Side } from "../../side/side.ts";
import { Annex } from "../annex.ts";
import type { Crew } from "../crew.ts";
import { Misuse } from "../model/tool.ts";
import { mocksOf, plainMocksSchema } from "../tools/mocks.ts";
import { describeSights } from "../tools/sight.ts";

/** Nothing here grants anything: no download host, no image, no size. */
const serviceSchema = configSchema.shape.services.unwrap().valueType.pick({
  ...{ preset: true, main: true, dir: true, install: true, build: true, migrate: true, start: true },
  ...{ port: true, ready: true, seed: true, programs: true, needs: true, env: true, test: true },
} as const);

export const proposalSchema = z.strictObject({
  services: z.record(serviceNameSchema, serviceSchema).describe("By name. What is left out is detected"),
  mocks: plainMocksSchema.optional(),
});

export function overlayOf({ services, mocks = [] }: z.infer<typeof proposalSchema>): LoadedConfig {
  return { services, ...(mocks.length > 0 && { mocks: mocksOf(mocks) }) };
}

export interface Tried {
  works: boolean;
  /** For the model, and from the app. */
  story: string;
}

/** Brings base up with a config, on a side of its own. */
export function tryConfig({ context, budget }: Crew, overlay: LoadedConfig): Promise<Tried> {
  const { config, problems } = overlayConfig(context.configs.base, overlay, "services");
  if (problems) throw new Misuse(formatProblems(problems));
  const { timeouts, sources } = context;
  const mocks = config.mocks ?? {};

  async function bringUpIn(annex: Annex, whole: Config): Promise<Tried> {
    const side = await createLoneSide(annex, whole, { name: "setup", source: sources.base, mocks, timeouts });
    const { failure, calls } = await bringUpAlone(side);
    if (failure) {
      const what = `The ${failure.service} service does not ${failure.stage}: "${failure.command}" ${failure.what}`;
      return { works: false, story: paragraphs([what, lastLines(failure.log, 40), describeRefusals(calls)]) };
    }
    const { listens, programs, checks } = side.service()?.spec ?? {};
    if (!listens) {
      const works = Object.keys(programs ?? {}).length > 0 || checks?.test !== undefined;
      return { works, story: works ? "It builds, and has no server." : "It has no server, program or tests." };
    }
    const { steps, failures } = await askForStartPage(side);
    const story = paragraphs([describeSights(steps.map((step) => ({ ...step, failures }))), describeRefusals(calls)]);
    return { works: steps.length > 0 && failures.every(({ kind }) => kind === "logged-error"), story };
  }

  function askForStartPage(side: Side): Promise<Attempt> {
    const workflow = { name: "", origin: "explorer" as const, steps: [{ request: "GET /" }], mocks, waived: false };
    const options = { ...sessionOptions(context, "base"), ...firstPass(timeouts.stepMs), scratch: context.scratch };
    return attempt(side, workflow, { ...options, frozenStack: async () => undefined, record: "nothing" });
  }

  return Annex.during(context.sandbox, (annex) =>
    budget.within(bringUpIn(annex, config)).catch((error) => {
      if (error instanceof RunError && !context.signal.aborted) return { works: false, story: error.message };
      throw error;
    }),
  );
}

const describeRefusals = (calls: Call[]) =>
  [...new Set(refusedCalls(calls).map((call) => `It called ${call.host}, and ${describeRefusal(call)}`))].join("\n");
