import type { BrowserContext, Dialog, FileChooser } from "playwright-core";
import { z } from "zod";
import { type Effect, effectSchema } from "../../../crds/step.ts";
import { shorten } from "../../../lib/text.ts";
import type { Effects, PageState } from "../observation.ts";
import { fieldValues } from "./page-state.ts";
import { type Recorder, readMarks, recorderKey } from "./recorder.ts";

export const promptAnswer = "Trial answer";

const keptEvents = 200;
const maxValuesLength = 50_000;

const recordedSchema = z.object({
  marks: z.partialRecord(effectSchema, z.number()),
  invalid: z.object({ time: z.number(), message: z.string().max(300) }).optional(),
  values: z.string().max(maxValuesLength),
  brokenImages: z.array(z.string().max(2000)).max(50),
});
type Recorded = z.infer<typeof recordedSchema>;

const key = JSON.stringify(recorderKey);
const readingScript = `({
  ...(${readFaults})(${key}),
  marks: (${readMarks})(${key}),
  values: (${fieldValues})().slice(0, ${maxValuesLength}),
})`;

interface BrowserEvent {
  kind: "download" | "dialog" | "window" | "chooser";
  text: string;
  time: number;
}

/** Answers a context's dialogs, and notes what its pages do besides showing text and sending requests. */
export class EffectWatch {
  readonly #context: BrowserContext;
  #events: BrowserEvent[] = [];
  #latest: Recorded = { marks: {}, values: "", brokenImages: [] };
  /** When the last action began, and the marks that the page had then. */
  #action = { time: 0, marks: this.#latest.marks };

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

  beginAction(): void {
    this.#action = { time: Date.now(), marks: this.#latest.marks };
  }

  /** Reads the newest window. */
  async addTo(state: PageState): Promise<PageState> {
    const reading = this.#context.pages().at(-1)?.evaluate(readingScript);
    this.#latest = recordedSchema.safeParse(await reading?.catch(() => undefined)).data ?? this.#latest;
    const { marks, values, brokenImages } = this.#latest;
    const hasHappened = (effect: Effect) =>
      effect === "dialog"
        ? this.#texts("dialog", this.#action.time).length > 0
        : marks[effect] !== undefined && marks[effect] !== this.#action.marks[effect];
    const traces = effectSchema.options.filter(hasHappened);
    return { ...state, values, downloads: this.#texts("download", 0), traces, brokenImages };
  }

  /** As of the last reading. */
  since(time: number): Effects {
    const { invalid } = this.#latest;
    return {
      downloads: this.#texts("download", time),
      dialogs: this.#texts("dialog", time),
      openedWindow: this.#texts("window", time).length > 0,
      chooser: this.#texts("chooser", time)[0],
      invalid: invalid && invalid.time >= time ? invalid.message : undefined,
    };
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
function readFaults(key: string): Omit<Recorded, "marks" | "values"> {
  const { invalid }: Recorder = Reflect.get(window, Symbol.for(key));
  const isBroken = (image: HTMLImageElement) => image.complete && image.naturalWidth === 0 && image.checkVisibility();
  return {
    invalid: invalid && { ...invalid, message: invalid.message.slice(0, 300) },
    brokenImages: Array.from(document.images)
      .filter(isBroken)
      .slice(0, 50)
      .map(({ currentSrc, src }) => (currentSrc || src).slice(0, 2000)),
  };
}
