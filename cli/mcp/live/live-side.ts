import type { SideRole } from "../../../crds/report.ts";
import { dataField } from "../../../report/agent/data.ts";
import { logField } from "../../../report/agent/finding.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { mocksWith } from "../../../runner/agents/review/take.ts";
import type { BenchCrew } from "../../../runner/agents/review/workbench.ts";
import { diagnose } from "../../../runner/checks/diagnose.ts";
import { startupFailure } from "../../../runner/checks/startup.ts";
import { alone } from "../../../runner/engine/alone.ts";
import type { RunEnvironment } from "../../../runner/engine/context.ts";
import { bringUpAlone } from "../../../runner/engine/start/second-guess.ts";
import { createLoneSide, timeoutsOf } from "../../../runner/engine/start/sides.ts";
import { Checkout } from "../../../runner/project/checkout.ts";
import { loadConfigs } from "../../../runner/project/configs.ts";
import type { Source } from "../../../runner/project/source.ts";
import { Reach } from "../../../runner/reach/reach.ts";
import type { Side } from "../../../runner/side/side.ts";
import { chosenSources } from "../../chosen-sources.ts";
import { withLocalSandbox } from "../../local-run.ts";
import { lines } from "../answer.ts";
import type { JobContext } from "../job.ts";
import { sourcesOrAlone, type Target } from "../target.ts";
import type { Workspace } from "../workspace.ts";

/** One side of a change. */
export interface Choice extends Target {
  side: SideRole;
  base?: string;
}

export type Project = Pick<Workspace, "dir" | "grants" | "redactor">;

/** A side that is up, in a sandbox of its own, until it is closed. */
export interface LiveSide {
  side: Side;
  source: Source;
  context: BenchCrew["context"];
  /** Whether the files, or the branch, that it was built from have changed since. A pull request is not fetched to see. */
  isStale(): Promise<boolean>;
  close(): Promise<void>;
}

/** What is known before anything is built. */
export type Plan = Pick<LiveSide["context"], "configs" | "sandbox">;

/**
 * Cancelling `job` stops only the start. `vet` may throw to refuse the plan. A side that does not come up is removed.
 */
export async function openLiveSide(
  project: Project,
  choice: Choice,
  { signal, display }: JobContext,
  vet: (plan: Plan) => void,
): Promise<LiveSide> {
  signal.throwIfAborted();
  const life = new AbortController();
  const end = () => life.abort(new Misuse("The session was closed."));
  const options = { ...project.grants, head: choice.head, pr: choice.pr, signal: life.signal, display };
  signal.addEventListener("abort", end);
  return new Promise<LiveSide>((resolve, reject) => {
    const gone: Promise<void> = withLocalSandbox(options, project.redactor, async (environment) => {
      const ended = new Promise((done) => life.signal.addEventListener("abort", done));
      life.signal.throwIfAborted();
      const close = () => {
        end();
        return gone;
      };
      resolve({ ...(await bringUpLive(environment, project.dir, choice, vet)), close });
      await ended;
    }).catch(reject);
  }).finally(() => signal.removeEventListener("abort", end));
}

async function bringUpLive(
  environment: RunEnvironment,
  dir: string,
  choice: Choice,
  vet: (plan: Plan) => void,
): Promise<Omit<LiveSide, "close">> {
  const { sandbox, scratch, signal, progress, redactor } = environment;
  const role = choice.side;
  progress({ state: "doing", message: `Building and starting ${role}` });
  const checkout = await Checkout.open(dir, scratch, signal);
  const sources =
    role === "base"
      ? (await chosenSources(checkout, choice, [])).sources
      : await sourcesOrAlone(checkout, choice, () => {});
  const source = sources[role];
  const configs = await loadConfigs(sources, {});
  vet({ configs, sandbox });
  const timeouts = timeoutsOf(configs.base);
  // As in a run, only base can allow a download.
  const config = { ...configs[role], downloads: configs.trusted.downloads };
  const side = await createLoneSide(sandbox, config, { name: role, source, timeouts, mocks: mocksWith(configs, {}) });
  const { failure, calls } = await bringUpAlone(side);
  if (failure) {
    const { title, log } = redactor.redactValue(startupFailure(failure));
    const diagnosis = diagnose(failure, calls);
    throw new Misuse(
      lines(
        "The app does not come up.",
        ...dataField("actual", title),
        ...logField(log),
        ...dataField("likely cause", diagnosis?.text),
        ...dataField("for trialrun.yaml", diagnosis?.snippet),
      ),
    );
  }
  const sides = alone(side);
  const reach = await Reach.create(alone(source), sides);
  return {
    side,
    source,
    context: { ...environment, configs, timeouts, sides, reach },
    isStale: async () => role === "head" && !choice.pr && (await checkout.head(choice.head, [])).tree !== source.tree,
  };
}
