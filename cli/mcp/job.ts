import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../../lib/duration.ts";
import { asInlineData } from "../../report/agent/data.ts";
import { Misuse } from "../../runner/agents/model/tool.ts";
import type { ProgressDisplay } from "../progress.ts";
import { type Answer, lines } from "./answer.ts";

/** What a job gives the work that it runs. It can be spread into the options of a local run. */
export interface JobContext {
  signal: AbortSignal;
  display: ProgressDisplay;
}

export type Work = (job: JobContext) => Promise<Answer>;

/** One call's wait for a job. */
export interface Watch {
  ms: number;
  signal: AbortSignal;
  onProgress(message: string): void;
}

/** Some clients extend their timeout at each notification, and an install says nothing for minutes. */
const heartbeatMs = 5000;

/** Work that may outlast the call that asked for it. */
export class Job {
  readonly id: string;
  readonly lane: string;
  /** Settles when the work has ended and cleaned up, and never rejects. */
  readonly ended: Promise<void>;
  readonly #answer: Promise<Answer>;
  readonly #stop = new AbortController();
  readonly #watches = new Set<Watch>();
  readonly #startedAt = Date.now();
  #doing = "Waiting for earlier jobs";
  #isOver = false;

  /** The work begins after `turn`. */
  constructor(id: string, lane: string, turn: Promise<unknown>, work: Work) {
    this.id = id;
    this.lane = lane;
    const { signal } = this.#stop;
    const cancelled = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#answer = Promise.race([turn, cancelled]).then(() => this.#do(work));
    const end = () => {
      this.#isOver = true;
    };
    this.ended = this.#answer.then(end, end);
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  cancel(why = "was cancelled"): void {
    this.#stop.abort(new Misuse(`${this.id} ${why}.`));
  }

  /** The work's answer, or else word that it is still running. It throws what the work threw. */
  async watch(watch: Watch): Promise<Answer> {
    const over = new AbortController();
    const heartbeat = setInterval(() => watch.onProgress(this.#doing), heartbeatMs);
    const timeIsUp = sleep(watch.ms, undefined, { signal: AbortSignal.any([watch.signal, over.signal]) });
    this.#watches.add(watch);
    try {
      return (await Promise.race([this.#answer, timeIsUp])) ?? this.#stillRunning();
    } finally {
      this.#watches.delete(watch);
      clearInterval(heartbeat);
      over.abort();
    }
  }

  async #do(work: Work): Promise<Answer> {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    this.#doing = "Working";
    const warnings = new Set<string>();
    const display: ProgressDisplay = {
      show: ({ message }) => {
        this.#doing = message;
        for (const watch of this.#watches) watch.onProgress(message);
      },
      warn: (message) => void warnings.add(`warning: ${asInlineData(message, 500)}`),
      stop: () => {},
    };
    const answer = await work({ signal, display }).catch((error) => {
      signal.throwIfAborted();
      throw error;
    });
    // A run that is stopped ends in a report of the error.
    if (answer.isError) signal.throwIfAborted();
    return { ...answer, text: lines(answer.text, ...warnings) };
  }

  #stillRunning(): Answer {
    const text = lines(
      `STILL RUNNING: ${this.id}, for ${formatDuration(Date.now() - this.#startedAt)} now`,
      `doing: ${asInlineData(this.#doing)}`,
      `next: Call wait with the job ${this.id} for the result, or cancel to stop it.`,
    );
    return { text, job: this.id };
  }
}
