import { Misuse } from "../../runner/agents/model/tool.ts";
import { Job, type Work } from "./job.ts";

const maxUnfinished = 16;
const maxFinished = 50;

/** Runs, replays and proofs, which would take each other's CPU and so lose deadlines. */
export const trialLane = "trials";

/** A server's jobs. Those of one lane take turns, in the order of their calls. */
export class Jobs {
  readonly #jobs = new Map<string, Job>();
  /** The end of each lane's last job. */
  readonly #lanes = new Map<string, Promise<unknown>>();
  #count = 0;
  #isClosed = false;

  start(tool: string, lane: string, work: Work): Job {
    if (this.#isClosed) throw new Misuse("The server is shutting down.");
    if (this.#unfinished.length >= maxUnfinished)
      throw new Misuse(`At most ${maxUnfinished} jobs can be under way. Wait for one, or cancel it. ${this.#listing}`);
    const finished = [...this.#jobs.values()].filter(({ isOver }) => isOver);
    for (const { id } of finished.slice(0, -maxFinished)) this.#jobs.delete(id);

    this.#count += 1;
    const turn = this.#lanes.get(lane) ?? Promise.resolve();
    const job = new Job(`${tool}-${this.#count}`, lane, turn, work);
    this.#jobs.set(job.id, job);
    // A job that is cancelled while it waits ends before the one ahead of it.
    this.#lanes.set(
      lane,
      turn.then(() => job.ended),
    );
    return job;
  }

  /** A job of the lane that has not ended. */
  busyIn(lane: string): Job | undefined {
    return this.#unfinished.findLast((job) => job.lane === lane);
  }

  get(id: string): Job {
    const job = this.#jobs.get(id);
    if (!job) throw new Misuse(`There is no job ${id}. ${this.#listing}`);
    return job;
  }

  /** Cancels them all, and waits until they have cleaned up. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const jobs = this.#unfinished;
    for (const job of jobs) job.cancel("was stopped, since the server is shutting down");
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  get #unfinished(): Job[] {
    return [...this.#jobs.values()].filter(({ isOver }) => !isOver);
  }

  get #listing(): string {
    return `Under way: ${this.#unfinished.map(({ id }) => id).join(", ") || "none"}.`;
  }
}
