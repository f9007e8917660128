import type { Effect } from "../../../crds/step.ts";

export const recorderKey = "trialrun.recorder";

/** What a document has done, kept in its window under the symbol for `recorderKey`. */
export interface Recorder {
  /** When each last happened. */
  uses: Partial<Record<Effect, number>>;
  invalid?: { time: number; message: string };
  /** The kinds of input that scripts listen for. */
  listeners: WeakMap<EventTarget, Set<string>>;
  hearsKeys: boolean;
}

/** Runs in the page, before its own scripts. It only listens: every call goes through unchanged. */
export function installRecorder(key: string): void {
  // A new window keeps its global object for its first page, and gets the script for both.
  if (Symbol.for(key) in window) return;
  const recorder: Recorder = { uses: {}, listeners: new WeakMap(), hearsKeys: false };
  Object.defineProperty(window, Symbol.for(key), { value: recorder });
  // A page may print from a hidden frame of its own.
  const outermost: Recorder =
    Reflect.get(frameElement?.ownerDocument.defaultView ?? window, Symbol.for(key)) ?? recorder;
  const note = (effect: Effect) => () => {
    outermost.uses[effect] = Date.now();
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

  addEventListener("copy", note("clipboard"), true);
  addEventListener(
    "invalid",
    ({ target }) => {
      recorder.invalid = { time: Date.now(), message: (target as HTMLInputElement).validationMessage };
    },
    true,
  );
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

/** Runs in the page. A mark for each effect, which is another once the effect has happened. */
export function readMarks(key: string): Partial<Record<Effect, number>> {
  const { uses }: Recorder = Reflect.get(window, Symbol.for(key));
  const digest = (read: () => unknown) => {
    let hash = 1;
    try {
      const text = JSON.stringify(read()).slice(0, 2_000_000);
      for (let at = 0; at < text.length; at += 1) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    } catch {
      // A canvas with a picture from elsewhere cannot be read, and nor can an error page's storage.
    }
    return hash;
  };
  const fields = Array.from(document.querySelectorAll<HTMLInputElement>("input:not([type=hidden]), textarea, select"));
  const canvases = Array.from(document.querySelectorAll("canvas")).slice(0, 2);
  return {
    ...uses,
    elements: digest(() => document.documentElement.outerHTML),
    fields: digest(() => fields.map(({ value, checked }) => [value, checked])),
    canvas: digest(() => canvases.map((canvas) => canvas.width * canvas.height < 2e6 && canvas.toDataURL())),
    storage: digest(() => [{ ...localStorage }, { ...sessionStorage }, document.cookie, uses.storage]),
  };
}
