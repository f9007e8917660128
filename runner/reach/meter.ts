import type { Page } from "playwright-core";
import type { Observation } from "../session/observation.ts";
import { BrowserCoverage } from "./coverage/browser-coverage.ts";
import { readNodeCoverage } from "./coverage/node-coverage.ts";
import { linesThatRan, type Reading } from "./coverage/reading.ts";
import type { Tally } from "./coverage/tally.ts";
import { demandsOf } from "./inference.ts";
import type { Line } from "./scripts/origins.ts";
import type { SideView } from "./side-view.ts";

/** The changed lines that ran between two samples. `atStartUp`: only before a server's first connection. */
export type Ran = (Line & { atStartUp: boolean })[];

/** Measures one session. None of its methods throws, or waits long for an app that is stuck. */
export class Meter {
  readonly #view: SideView;
  readonly #tally: Tally;
  readonly #browser: BrowserCoverage;

  constructor(view: SideView, tally: Tally) {
    this.#view = view;
    this.#tally = tally;
    this.#browser = new BrowserCoverage(view);
  }

  /** Before the page's first navigation. A second call for the same page only waits for the first. */
  async attach(page: Page): Promise<void> {
    if (this.#hasCodeToWatch) await this.#browser.attach(page);
  }

  /** For code that is not measured, where the graph infers what a step reached. */
  note(observation: Observation): void {
    this.#tally.addDemands(demandsOf(observation));
  }

  /** What ran since the last sample, which also counts towards the run's total. */
  async sample(): Promise<Ran> {
    if (!this.#hasCodeToWatch) return [];
    const readings = await Promise.all([
      this.#browser.read(),
      ...this.#view.services.map(async (files) => {
        const reading = await readNodeCoverage(this.#view, files);
        if (reading.hasProbe) this.#tally.probed.add(files.service.spec.name);
        return reading;
      }),
    ]);
    this.#tally.samples += 1;
    const lines = new Map<string, Ran[number]>();
    for (const line of readings.flatMap((reading) => this.#count(reading))) {
      const key = `${line.file}:${line.line}`;
      if (!lines.has(key) || !line.atStartUp) lines.set(key, line);
    }
    return [...lines.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  }

  close(): Promise<void> {
    return this.#browser.close();
  }

  get #hasCodeToWatch(): boolean {
    return this.#view.changed.some(({ lines }) => lines.size > 0);
  }

  #count(reading: Reading): Ran {
    const ran = reading.scripts.flatMap(({ origin, ranges, isStartUp }) =>
      linesThatRan(origin, ranges).map((line) => ({ ...line, atStartUp: isStartUp })),
    );
    this.#tally.add(reading, ran);
    return ran;
  }
}
