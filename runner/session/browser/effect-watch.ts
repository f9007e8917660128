import type { BrowserContext, Dialog, FileChooser } from "playwright-core";
import { z } from "zod";
import { shorten } from "../../../lib/text.ts";
import type { Effects } from "../observation.ts";
import { type Recorder, recorderKey } from "./recorder.ts";

export const promptAnswer = "Trial answer";

const keptEvents = 200;

const recordedSchema = z.object({
  traces: z.array(z.enum(["dom", "canvas", "storage", "clipboard", "print", "media"])).max(6),
  invalid: z.string().max(300).optional(),
  brokenImages: z.array(z.string().max(2000)).max(50),
});

interface BrowserEvent {
  kind: "download" | "dialog" | "window" | "chooser";
  text: string;
  time: number;
}

/** Answers a context's dialogs, and notes what its pages do besides showing text and sending requests. */
export class EffectWatch {
  readonly #context: BrowserContext;
  #events: BrowserEvent[] = [];

  constructor(context: BrowserContext) {
    this.#context = context;
    context.on("dialog", (dialog) => {
      this.#note("dialog", dialog.message());
      dialog.accept(answerTo(dialog)).catch(() => {});
    });
    context.on("page", (page) => {
      if (context.pages().length > 1) this.#note("window", "");
      page.on("download", (download) => this.#note("download", download.suggestedFilename()));
      page.on("filechooser", async (chooser) => this.#note("chooser", await acceptOf(chooser)));
    });
  }

  get downloads(): string[] {
    return this.#texts("download", 0);
  }

  async since(time: number): Promise<{ effects: Effects; brokenImages: string[] }> {
    const page = this.#context.pages().at(-1);
    const recorded = await page?.evaluate(readRecorder, { key: recorderKey, time }).catch(() => undefined);
    const { traces = [], invalid, brokenImages = [] } = recordedSchema.safeParse(recorded).data ?? {};
    const effects = {
      downloads: this.#texts("download", time),
      dialogs: this.#texts("dialog", time),
      openedWindow: this.#texts("window", time).length > 0,
      chooser: this.#texts("chooser", time)[0],
      invalid,
      traces,
    };
    return { effects, brokenImages };
  }

  #texts(kind: BrowserEvent["kind"], since: number): string[] {
    return this.#events.filter((event) => event.kind === kind && event.time >= since).map(({ text }) => text);
  }

  #note(kind: BrowserEvent["kind"], text: string): void {
    this.#events = [...this.#events.slice(1 - keptEvents), { kind, text: shorten(text, 300), time: Date.now() }];
  }
}

/** A prompt that suggests a number or an address would not take words. */
const answerTo = (dialog: Dialog) =>
  /^[\d.]+$|^http/.test(dialog.defaultValue()) ? dialog.defaultValue() : promptAnswer;

async function acceptOf(chooser: FileChooser): Promise<string> {
  const accept = chooser.element().getAttribute("accept");
  return (await accept.catch(() => "")) ?? "";
}

/** Runs in the page. */
function readRecorder({ key, time }: { key: string; time: number }) {
  const { traces, invalid }: Recorder = Reflect.get(window, Symbol.for(key));
  const isBroken = (image: HTMLImageElement) => image.complete && image.naturalWidth === 0 && image.checkVisibility();
  return {
    traces: Object.entries(traces).flatMap(([trace, last]) => (last >= time ? [trace] : [])),
    invalid: invalid && invalid.time >= time ? invalid.message.slice(0, 300) : undefined,
    brokenImages: Array.from(document.images)
      .filter(isBroken)
      .slice(0, 50)
      .map(({ currentSrc, src }) => (currentSrc || src).slice(0, 2000)),
  };
}
