import type { Trace } from "../observation.ts";

export const recorderKey = "trialrun.recorder";

/** What a document has done, kept in its window under the symbol for `recorderKey`. */
export interface Recorder {
  /** When each last happened. */
  traces: Partial<Record<Trace, number>>;
  invalid?: { time: number; message: string };
  /** The kinds of input that scripts listen for. */
  listeners: WeakMap<EventTarget, Set<string>>;
  hearsKeys: boolean;
}

/** Runs in the page, before its own scripts. It only listens: every call goes through unchanged. */
export function installRecorder(key: string): void {
  const recorder: Recorder = { traces: {}, listeners: new WeakMap(), hearsKeys: false };
  Object.defineProperty(window, Symbol.for(key), { value: recorder });
  const note = (trace: Trace) => () => {
    recorder.traces[trace] = Date.now();
  };
  const overhear = (owner: object | undefined, names: string[], hear: (self: unknown, first: unknown) => void) => {
    for (const name of names) {
      const original = owner && Reflect.get(owner, name);
      if (!owner || typeof original !== "function") continue;
      const apply = (call: () => unknown, self: unknown, values: unknown[]) => {
        hear(self, values[0]);
        return Reflect.apply(call, self, values);
      };
      Reflect.set(owner, name, new Proxy(original, { apply }));
    }
  };

  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(note("dom")).observe(document, everything);
  addEventListener("copy", note("clipboard"), true);
  addEventListener(
    "invalid",
    ({ target }) => {
      recorder.invalid = { time: Date.now(), message: (target as HTMLInputElement).validationMessage };
    },
    true,
  );
  const drawing = ["fill", "stroke", "fillRect", "strokeRect", "clearRect", "fillText", "drawImage", "putImageData"];
  overhear(CanvasRenderingContext2D.prototype, drawing, note("canvas"));
  overhear(Storage.prototype, ["setItem", "removeItem", "clear"], note("storage"));
  overhear(IDBObjectStore.prototype, ["add", "put", "delete", "clear"], note("storage"));
  overhear(globalThis.Clipboard?.prototype, ["write", "writeText"], note("clipboard"));
  overhear(HTMLMediaElement.prototype, ["play", "pause"], note("media"));
  overhear(window, ["print"], note("print"));
  overhear(EventTarget.prototype, ["addEventListener"], (target, type) => {
    if (typeof type !== "string") return;
    if (type.startsWith("key")) recorder.hearsKeys = true;
    if (target instanceof Element)
      recorder.listeners.set(target, (recorder.listeners.get(target) ?? new Set<string>()).add(type));
  });
}
