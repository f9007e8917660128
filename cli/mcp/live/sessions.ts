import { formatDuration } from "../../../lib/duration.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import type { Answer } from "../answer.ts";
import type { JobContext, Work } from "../job.ts";
import { LiveSession } from "./live-session.ts";
import type { Choice, Project } from "./live-side.ts";

export const maxSessions = 3;

interface Entry {
  session: LiveSession;
  closing: AbortController;
  /** The end of the job that is at work on it. */
  busy?: Promise<unknown>;
  expiry?: NodeJS.Timeout;
}

/** The open sessions. One that is left alone for `idleMs` is closed. */
export class Sessions {
  readonly #idleMs: number;
  readonly #open = new Map<string, Entry>();
  /** Why each of the others was closed, and when that is done. */
  readonly #closed = new Map<string, { why: string; gone: Promise<void> }>();

  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  add(project: Project, choice: Choice): LiveSession {
    if (this.#open.size >= maxSessions)
      throw new Misuse(`At most ${maxSessions} sessions can be open. Close one with close_session. ${this.#listing}`);
    const session = new LiveSession(`session-${this.#open.size + this.#closed.size + 1}`, project, choice);
    const entry = { session, closing: new AbortController() };
    this.#open.set(session.id, entry);
    this.#rest(entry);
    return session;
  }

  /** Without an id, the only one. It counts as use. */
  get(id: string | undefined): LiveSession {
    const { session, expiry } = this.#entry(id);
    expiry?.refresh();
    return session;
  }

  /** Work for a job in the session's lane. The session does not expire meanwhile, and closing it ends the work. */
  on({ id }: LiveSession, work: (job: JobContext) => Promise<Answer>): Work {
    return async ({ signal, display }) => {
      const entry = this.#entry(id);
      clearTimeout(entry.expiry);
      entry.expiry = undefined;
      const done = work({ signal: AbortSignal.any([signal, entry.closing.signal]), display });
      entry.busy = done.catch(() => {});
      try {
        return await done;
      } catch (error) {
        entry.closing.signal.throwIfAborted();
        throw error;
      } finally {
        if (this.#open.has(id)) this.#rest(entry);
      }
    };
  }

  /** `why` follows the id in a sentence. */
  close(id: string, why = "was closed"): Promise<void> {
    const entry = this.#open.get(id);
    if (entry) {
      this.#open.delete(id);
      clearTimeout(entry.expiry);
      entry.closing.abort(new Misuse(`${id} ${why}.`));
      // Closing the side ends a step that waits. A start that was under way may then still hand over a side.
      const gone = Promise.all([entry.session.close(), entry.busy]).then(() => entry.session.close());
      this.#closed.set(id, { why, gone });
    }
    return this.#closed.get(id)?.gone ?? Promise.resolve();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys(), ...this.#closed.keys()].map((id) => this.close(id)));
  }

  #rest(entry: Entry): void {
    const why = `was closed after ${formatDuration(this.#idleMs)} without a call`;
    entry.expiry = setTimeout(() => this.close(entry.session.id, why), this.#idleMs);
  }

  #entry(id: string | undefined): Entry {
    if (id === undefined && this.#open.size > 1) throw new Misuse(`Say which session is meant. ${this.#listing}`);
    const meant = id ?? [...this.#open.keys()][0] ?? [...this.#closed.keys()].at(-1) ?? "";
    const entry = this.#open.get(meant);
    if (entry) return entry;
    const why = this.#closed.get(meant)?.why;
    const past = why ? `${meant} ${why}. ` : id ? `There is no session ${id}. ` : "";
    throw new Misuse(`${past}${this.#listing}`);
  }

  get #listing(): string {
    return this.#open.size > 0
      ? `Open: ${[...this.#open.keys()].join(", ")}.`
      : "No session is open: call open_session.";
  }
}
