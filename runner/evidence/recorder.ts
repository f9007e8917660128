import type { Evidence, SideRole } from "../../crds/report.ts";
import { sha256 } from "../../lib/hash.ts";
import type { Attempt } from "../confirm/attempt.ts";
import { buildHar } from "./har.ts";
import { type EvidenceSink, evidenceFolder } from "./sink.ts";
import { buildTimeline } from "./timeline.ts";

/** Well below what the operator keeps for a run. The screenshot of a failure does not count against them. */
const maxStepScreenshots = 600;
const maxStepScreenshotBytes = 100 * 1024 * 1024;

export type Recordings = Partial<Record<SideRole, Attempt>>;

export const logPath = (role: SideRole): string => `${evidenceFolder}/${role}.log`;

/** Turns what attempts recorded into files. */
export class Recorder {
  readonly #sink: EvidenceSink;
  readonly #screenshots = new Set<string>();
  #screenshotBytes = 0;

  constructor(sink: EvidenceSink) {
    this.#sink = sink;
  }

  /** Returns the path for the report. */
  async file(name: string, content: Buffer | string): Promise<string> {
    const path = `${evidenceFolder}/${name}`;
    await this.#sink.put(path, Buffer.from(content));
    return path;
  }

  /** With `failingStep`, later steps are left out, and the main screenshot is that step's if it has one. */
  async fileAttempts(folder: string, recordings: Recordings, failingStep?: number): Promise<Evidence[]> {
    const filed: Evidence[] = [];
    for (const side of ["head", "base"] as const) {
      const steps = recordings[side]?.steps.slice(0, (failingStep ?? Infinity) + 1) ?? [];
      if (steps.length === 0) continue;
      const add = async (kind: Evidence["kind"], suffix: string, content: Buffer | string | undefined) => {
        if (content !== undefined)
          filed.push({ kind, side, path: await this.file(`${folder}/${side}${suffix}`, content) });
      };
      const screenshots: (string | undefined)[] = [];
      for (const { view } of steps) screenshots.push(await this.fileScreenshot(view?.screenshot));
      const exchanges = steps.flatMap(({ observation }) => observation.exchanges ?? []);

      const pictured = failingStep === undefined ? steps.findLast(({ view }) => view?.screenshot) : steps.at(-1);

      await add("screenshot", ".png", pictured?.view?.screenshot);
      await add("timeline", "-timeline.json", JSON.stringify(buildTimeline(steps, screenshots), null, 1));
      await add("har", ".har", exchanges.length > 0 ? JSON.stringify(buildHar(exchanges), null, 1) : undefined);
      await add("trace", "-trace.zip", recordings[side]?.trace);
    }
    return filed;
  }

  /** Named by content, since most steps look the same on both sides and in every pass. */
  async fileScreenshot(image: Buffer | undefined): Promise<string | undefined> {
    if (!image) return undefined;
    const name = `screenshots/${sha256(image).slice(0, 16)}.png`;
    if (this.#screenshots.has(name)) return `${evidenceFolder}/${name}`;
    if (this.#screenshots.size >= maxStepScreenshots || this.#screenshotBytes > maxStepScreenshotBytes)
      return undefined;
    this.#screenshots.add(name);
    this.#screenshotBytes += image.length;
    return this.file(name, image);
  }
}
