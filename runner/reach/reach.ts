import type { Location, Reach as ReachReport, SideRole } from "../../crds/report.ts";
import type { Survey } from "../graph/survey.ts";
import type { Sources } from "../project/source.ts";
import { accountFor } from "./account.ts";
import { preparationFiles } from "./change/preparation.ts";
import { askProbes } from "./coverage/node-coverage.ts";
import { emptyReading } from "./coverage/reading.ts";
import { Tally } from "./coverage/tally.ts";
import { withInference } from "./inference.ts";
import { lineFromReach } from "./location/from-reach.ts";
import { lineFromStacks } from "./location/from-stack.ts";
import { Meter, type Ran } from "./meter.ts";
import { type MeasuredSide, type SideView, viewSide } from "./side-view.ts";
import { summarise } from "./summary.ts";
import { orNothing } from "./untrusted.ts";

export type { MeasuredSide, Meter, Ran };

export interface Clues {
  /** Logs, error output and stack traces of the failure, the most telling first. */
  stacks: string[];
  /** One sample for each step. The last is the step that failed. */
  ran: Ran[];
  /** What the source of a line that causes this kind of failure tends to have. */
  telltale?: RegExp;
}

export interface ReachResult {
  reach: Omit<ReachReport, "diff">;
  diff: string;
  /** Measured, not guessed: the change has code, none of it ran, and nothing else in it could have had an effect. */
  noChangedCodeRan: boolean;
}

const maxDiffBytes = 1024 * 1024;
const maxStackLength = 8000;
const locatingMs = 20_000;

/** Which changed lines a run reached, and which line a failure comes from. */
export class Reach {
  readonly #sources: Sources;
  readonly #views: Record<SideRole, SideView>;
  readonly #tallies = { head: new Tally(), base: new Tally() };

  private constructor(sources: Sources, views: Record<SideRole, SideView>) {
    this.#sources = sources;
    this.#views = views;
  }

  static async create(sources: Sources, sides: Record<SideRole, MeasuredSide>): Promise<Reach> {
    const [head, base] = await Promise.all([
      viewSide(sources, "head", sides.head),
      viewSide(sources, "base", sides.base),
    ]);
    return new Reach(sources, { head, base });
  }

  /** One for each session. */
  meter(role: SideRole): Meter {
    return new Meter(this.#views[role], this.#tallies[role]);
  }

  /** Some of head's code ran where it may not have been counted, so no line is known not to have run. */
  admitGaps(): void {
    this.#tallies.head.add({ ...emptyReading(), hasGaps: true }, []);
  }

  async locate(role: SideRole, { stacks, ran, telltale }: Clues): Promise<Location | undefined> {
    const view = this.#views[role];
    const named = await orNothing(lineFromStacks(view, stacks), locatingMs);
    if (named) return { ...named, method: "stack" };
    const suspect = lineFromReach(view.changed, ran, telltale);
    return suspect && { ...suspect, method: "reach" };
  }

  /** The stack of a Node process whose event loop is blocked at this moment. */
  async frozenStack(role: SideRole): Promise<string | undefined> {
    const answers = await Promise.all(this.#views[role].services.map((files) => askProbes(files, "stack")));
    return answers.flat().find(Boolean)?.slice(0, maxStackLength);
  }

  /** With a `survey`, what was not measured is inferred from the code graph. */
  async report(survey?: Survey): Promise<ReachResult> {
    const { head, base } = this.#sources;
    const [view, tally] = [this.#views.head, this.#tallies.head];
    const specs = view.services.map(({ service }) => service.spec);
    const files = accountFor(view, tally, await preparationFiles(head, specs));
    return {
      reach: summarise(
        survey ? withInference(files, survey, [...tally.demands.values()]) : files,
        !tally.sawEverything,
      ),
      diff: await head.diffSince(base, maxDiffBytes),
      noChangedCodeRan: files.length > 0 && files.every(({ ran, isComplete }) => isComplete && ran.length === 0),
    };
  }
}
