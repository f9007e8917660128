import type { CDPSession, Page } from "playwright-core";
import { type CountedRange, countedRanges } from "../probe/protocol.ts";
import type { Position } from "../scripts/text-lines.ts";
import { orNothing } from "../untrusted.ts";

export interface ParsedScript {
  scriptId: string;
  url: string;
  hash: string;
  start: Position;
  /** Only good until the page leaves its document. */
  readText(): Promise<string | undefined>;
}

export interface PageListener {
  onScript(script: ParsedScript): void;
  onCounts(script: { scriptId: string; url: string }, ranges: CountedRange[]): void;
  /** Code ran, or may run, uncounted. */
  onGap(): void;
}

const answerMs = 1500;
const maxScriptLength = 20 * 1024 * 1024;

/** A document's counts go with it, so it is halted as it leaves. In a world of its own, which the page cannot see. */
const haltOnLeaving = { worldName: "trialrun-reach", source: `addEventListener("beforeunload", () => { debugger; })` };

/** Has V8 count what runs in one page, over the DevTools protocol. */
export class PageRecorder {
  readonly #session: CDPSession;
  readonly #listener: PageListener;
  #isCounting = false;
  /** The page that counts for this one. */
  #opener: PageRecorder | undefined;
  #halt: Promise<unknown> = Promise.resolve();

  private constructor(session: CDPSession, listener: PageListener) {
    this.#session = session;
    this.#listener = listener;
  }

  /** `others` are the session's other pages. */
  static async attach(page: Page, listener: PageListener, others: PageRecorder[]): Promise<PageRecorder> {
    const session = await page.context().newCDPSession(page);
    const recorder = new PageRecorder(session, listener);
    page.on("worker", () => listener.onGap());
    page.context().on("serviceworker", () => listener.onGap());
    session.on("Debugger.paused", () => {
      recorder.#halt = recorder.#takeCounts().then(() => orNothing(session.send("Debugger.resume")));
    });
    session.on("Debugger.scriptParsed", ({ scriptId, url, hash, startLine, startColumn, length = 0 }) => {
      if (length > maxScriptLength) return listener.onGap();
      const readText = async () =>
        (await orNothing(session.send("Debugger.getScriptSource", { scriptId })))?.scriptSource;
      listener.onScript({ scriptId, url, hash, start: { line: startLine + 1, column: startColumn }, readText });
    });

    // A popup may share its opener's V8, where counting twice would reset the counts and closing would end them.
    const [isolate, ...taken] = await Promise.all([recorder, ...others].map((each) => each.#isolateId()));
    if (!others.some((other, index) => other.#isCounting && taken[index] === isolate)) {
      await session.send("Profiler.enable");
      await session.send("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
      recorder.#isCounting = true;
      if (page.url() !== "about:blank") listener.onGap();
    }
    await session.send("Debugger.enable");
    await session.send("Page.enable");
    await session.send("Page.addScriptToEvaluateOnNewDocument", { ...haltOnLeaving, runImmediately: true });
    recorder.#opener = recorder.#isCounting ? undefined : others[taken.indexOf(isolate)];
    return recorder;
  }

  /** Passes on what ran since the last time. */
  async collect(): Promise<void> {
    if (this.#opener) {
      const [ours, theirs] = await Promise.all([this.#isolateId(), this.#opener.#isolateId()]);
      if (ours !== theirs) this.#listener.onGap();
      return;
    }
    const taken = this.#takeCounts().then(() => true);
    if (await orNothing(taken, answerMs)) return;
    // A frozen page answers only once it is halted.
    void orNothing(this.#session.send("Debugger.pause"));
    if (!(await orNothing(taken, answerMs))) this.#listener.onGap();
    await orNothing(this.#halt, answerMs);
  }

  async detach(): Promise<void> {
    await orNothing(this.#session.detach(), answerMs);
  }

  async #takeCounts(): Promise<void> {
    const session = (this.#opener ?? this).#session;
    const coverage = await orNothing(session.send("Profiler.takePreciseCoverage"), 3 * answerMs);
    for (const script of coverage?.result ?? []) this.#listener.onCounts(script, countedRanges(script.functions));
  }

  async #isolateId(): Promise<string | undefined> {
    return (await orNothing(this.#session.send("Runtime.getIsolateId"), answerMs))?.id;
  }
}
