import type { Attribution, Finding, Location, NotReached } from "../../../crds/report.ts";
import { idOf, isSameFailure } from "../../checks/failure.ts";
import { normaliseError } from "../../checks/normalise.ts";
import { failureIn, isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { mayStandFor } from "../../memory/dismissals.ts";
import { isAlone } from "../alone.ts";
import type { RunContext } from "../context.ts";
import { type Discovery, locate } from "../passes/discovery.ts";
import { countsOn } from "../passes/replays.ts";
import { examine } from "./examine.ts";
import { type Case, type Filed, fileFinding, titleOf } from "./finding.ts";
import { foreignCauseOf } from "./foreign-cause.ts";

interface Entry extends Filed {
  failure: Case["failure"];
  /** Equal for failures that have one root cause. */
  causes: string[];
}

const maxAlsoSeen = 20;

/** A run's findings. One root cause is confirmed once and is one finding, however many routes or workflows show it. */
export class Docket {
  readonly notReached: NotReached[] = [];
  readonly #context: RunContext;
  readonly #entries: Entry[] = [];
  readonly #announced = new Set<string>();

  constructor(context: RunContext) {
    this.#context = context;
  }

  /** Blocking ones first. */
  get findings(): Finding[] {
    return this.#entries.map(({ finding }) => finding).sort((a, b) => Number(b.blocking) - Number(a.blocking));
  }

  /** Those that the change introduced, blocking ones first. */
  get introduced(): Filed[] {
    return this.#entries
      .filter(({ finding }) => finding.attribution === "introduced")
      .sort((a, b) => Number(b.finding.blocking) - Number(a.finding.blocking));
  }

  /** The finding that a failure of a first pass belongs to, old or new. */
  async settle(workflow: PlannedWorkflow, failure: StepFailure, seen: Discovery): Promise<Finding> {
    const location = await locate(this.#context, failure, seen);
    const causes =
      location || !isAlone(this.#context.sides) ? causeOf(failure, location, seen) : foreignCauseOf(failure);
    const matching = (attribution: Attribution) => this.#matching(attribution, failure, causes);

    // The same failure can be old in one workflow and new in another, so a verdict carries over only where it fits.
    let known = matching(likelyAttribution(failure, seen));
    if (!known) {
      // Whether a dismissal covers it is known only once it is filed.
      const mayBeDismissed = this.#context.memory?.dismissed.some(({ id }) => id === idOf(failure));
      const onIntroduced = mayBeDismissed ? undefined : (sure: Case) => this.#announce(sure);
      const found = await examine(this.#context, workflow, failure, seen, onIntroduced);
      causes.push(...causeOf(failure, found.location, seen));
      known = matching(found.excuse ? "unattributed" : found.confirmation.attribution);
      if (!known) return this.add(found, causes);
    }
    const { finding } = known;
    const sighting =
      failure.kind === "broken-expectation"
        ? (workflow.title ?? workflow.name)
        : `${titleOf(failure, workflow)}, in "${workflow.name}"`;
    finding.alsoSeen = [...new Set([...(finding.alsoSeen ?? []), sighting])].slice(0, maxAlsoSeen);
    return finding;
  }

  /**
   * As `settle`, for steps that a model chose, on the sides of `context`. Only what the change introduced is filed, and
   * no other finding is touched, so a model cannot leave a verdict open. Anything else comes back as a case.
   */
  async propose(
    context: RunContext,
    { workflow, failure, misgiving }: { workflow: PlannedWorkflow; failure: StepFailure; misgiving?: string },
    seen: Discovery,
  ): Promise<Finding | Case> {
    const causes = causeOf(failure, await locate(context, failure, seen), seen);
    const known = () => this.#matching("introduced", failure, causes)?.finding;
    const before = known();
    if (before) return before;
    const found = await examine(context, workflow, failure, seen);
    if (found.excuse || found.confirmation.attribution !== "introduced") return found;
    causes.push(...causeOf(failure, found.location, seen));
    return known() ?? this.add({ ...found, misgiving }, causes);
  }

  async add(found: Case, causes: string[] = []): Promise<Finding> {
    const { failure, confirmation, shrinkRanOut } = found;
    const namesakes = this.#entries.filter((entry) => isSameFailure(entry.failure, failure)).length;
    const id = idOf(namesakes > 0 ? { ...failure, key: `${failure.key} ${namesakes}` } : failure);
    const { finding, reproduction } = await fileFinding(this.#context, id, found);
    this.#entries.push({ finding, reproduction, failure, causes });
    if (finding.blocking) this.#announce(found);

    const ranOut = (detail: string) => this.notReached.push({ kind: "budget", subject: finding.title, detail });
    if (confirmation.stoppedBy === "budget") ranOut("the time for replays ran out");
    if (shrinkRanOut) ranOut("the time for shrinking ran out, so fewer steps may show it too");
    return finding;
  }

  /** As soon as it is sure, since shrinking and the rest of the run can take minutes more. */
  #announce({ failure, workflow, confirmation }: Case): void {
    const title = titleOf(failure, workflow);
    if (this.#announced.has(title)) return;
    this.#announced.add(title);
    const counts = countsOn(this.#context.sides, confirmation.replays);
    this.#context.progress({ state: "failed", message: `Confirmed (${counts}): ${title}`, isFinding: true });
  }

  #matching(attribution: Attribution, failure: StepFailure, causes: string[]): Entry | undefined {
    return this.#entries.find(
      (entry) =>
        entry.finding.attribution === attribution &&
        mayStandFor(entry.finding, failure) &&
        (isSameFailure(entry.failure, failure) || entry.causes.some((cause) => causes.includes(cause))),
    );
  }
}

function likelyAttribution(failure: StepFailure, { head, base }: Discovery): Attribution {
  if (!base) return "unattributed";
  if (!failureIn(head, failure)) return "fixed";
  return isOnBase(base, failure) ? "preexisting" : "introduced";
}

/**
 * A stack names the cause. A line found by reach is a guess, so it joins failures only when they also have the same
 * error, or when the same changed lines ran for both and so nothing tells them apart.
 */
function causeOf({ error, stepIndex }: StepFailure, location: Location | undefined, { head }: Discovery): string[] {
  if (!location) return [];
  const place = `${location.file}:${location.line}`;
  if (location.method === "stack") return [`${place} ${/\w*(Error|Exception)/.exec(error ?? "")?.[0]}`];
  if (error) return [`${place} ${normaliseError(error)}`];
  const ran = head.steps.slice(0, stepIndex + 1).flatMap((step) => step.ran ?? []);
  const linesOf = (list: typeof ran) => [...new Set(list.map(({ file, line }) => `${file}:${line}`))].sort();
  const inSteps = linesOf(ran.filter(({ atStartUp }) => !atStartUp));
  return inSteps.length > 0 || linesOf(ran).length === 1 ? [`${place} after ${inSteps}`] : [];
}
