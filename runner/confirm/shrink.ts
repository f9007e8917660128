import { isMap } from "../../crds/lenient-read.ts";
import { isBrowserStep, isPageCheck, opensPage, type Step } from "../../crds/step.ts";
import { savedBy, variablesIn } from "../../crds/variables.ts";

export interface ShrinkOptions {
  /** Whether these steps still show the failure, and still as the change's. */
  stillShows(steps: Step[]): Promise<boolean>;
  hasTimeLeft(): boolean;
  /** How many of the first steps are a login, which is of use only as a whole. */
  loginLength?: number;
}

/** Texts up to this length are easy to read as they are. */
const shortText = 24;

/** Fewer steps, then less input. The last step, which is the one that fails, always stays. */
export async function shrink(
  original: Step[],
  { stillShows, hasTimeLeft, loginLength = 0 }: ShrinkOptions,
): Promise<{ steps: Step[]; finished: boolean }> {
  const saved = new Set(original.flatMap(savedBy));
  const tried = new Set([JSON.stringify(original)]);
  const login = original.slice(0, Math.min(loginLength, original.length - 1)).filter((step) => !isPageCheck(step));
  const splitsLogin = (variant: Step[]) => new Set(login.map((step) => variant.includes(step))).size > 1;
  let steps = original;
  for (const variantsOf of [fewerSteps, lessInput]) {
    for (let improved = true; improved; ) {
      improved = false;
      for (const variant of variantsOf(steps)) {
        const text = JSON.stringify(variant);
        if (tried.has(text) || !canRun(variant, saved) || splitsLogin(variant)) continue;
        if (!hasTimeLeft()) return { steps, finished: false };
        tried.add(text);
        improved = await stillShows(variant);
        if (!improved) continue;
        steps = variant;
        break;
      }
    }
  }
  return { steps, finished: true };
}

/** Saves a replay on steps that use a variable before it is saved, or a page before one is open. */
function canRun(steps: Step[], savedInOriginal: Set<string>): boolean {
  const firstInBrowser = steps.find((step) => isBrowserStep(step) || opensPage(step));
  if (firstInBrowser && !opensPage(firstInBrowser)) return false;
  return steps.every((step, index) =>
    variablesIn(step).every(
      (name) => !savedInOriginal.has(name) || steps.slice(0, index).flatMap(savedBy).includes(name),
    ),
  );
}

/** The likeliest cuts first: all before a fresh start, then checks on the way, then ever smaller runs of steps. */
function* fewerSteps(steps: Step[]): Generator<Step[]> {
  const last = steps.length - 1;
  yield steps.slice(last);
  yield steps.filter((step, index) => index === last || !isPageCheck(step));
  for (let start = last - 1; start > 0; start -= 1) yield steps.slice(start);
  for (let size = Math.ceil(last / 2); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = Math.floor((last - 1) / size) * size; start >= 0; start -= size) {
      yield steps.toSpliced(start, Math.min(size, last - start));
    }
  }
}

function* lessInput(steps: Step[]): Generator<Step[]> {
  for (const [index, step] of [...steps.entries()].reverse()) {
    for (const simpler of simplerSteps(step)) yield steps.with(index, simpler);
  }
}

function* simplerSteps(step: Step): Generator<Step> {
  if ("parallel" in step && !step.expect && step.parallel.length > 2) {
    yield { parallel: step.parallel.slice(0, Math.max(2, Math.ceil(step.parallel.length / 2))) };
    yield { parallel: step.parallel.slice(0, -1) };
  }
  for (const key of ["json", "form", "headers", "body", "stdin", ...("fill" in step ? ["value"] : [])]) {
    if (key in step) for (const value of simplerValues(Reflect.get(step, key))) yield { ...step, [key]: value };
  }
}

function* simplerValues(value: unknown): Generator<unknown> {
  if (typeof value === "string" && value.length > shortText && variablesIn(value).length === 0) {
    const characters = [...value];
    yield characters.slice(0, characters.length / 2).join("");
    yield characters.slice(characters.length / 2).join("");
  } else if (Array.isArray(value)) {
    if (value.length > 3) yield* [value.slice(0, value.length / 2), value.slice(value.length / 2)];
    for (const index of value.keys()) yield value.toSpliced(index, 1);
    for (const [index, item] of value.entries())
      for (const simpler of simplerValues(item)) yield value.with(index, simpler);
  } else if (isMap(value)) {
    const entries = Object.entries(value);
    for (const index of entries.keys()) yield Object.fromEntries(entries.toSpliced(index, 1));
    for (const [key, item] of entries) for (const simpler of simplerValues(item)) yield { ...value, [key]: simpler };
  }
}
