import type { Locator } from "playwright-core";
import type { BrowserStep, Target } from "../../../crds/step.ts";
import type { Purpose } from "./locate.ts";
import { doubleClick, drag } from "./page-acts.ts";

const chooserMs = 3000;

export interface Action {
  target: Target;
  purpose: Purpose;
  /** Where a drag ends. */
  goal?: Target;
  act(control: Locator, options: { timeout: number }, goal: Locator): Promise<unknown>;
}

/** What a step does to a control, if it is that kind of step. */
export function actionOf(step: BrowserStep): Action | undefined {
  if ("click" in step)
    return { target: step.click, purpose: "click", act: (control, options) => control.click(options) };
  if ("doubleClick" in step) return { target: step.doubleClick, purpose: "click", act: doubleClick };
  if ("hover" in step)
    return { target: step.hover, purpose: "click", act: (control, options) => control.hover(options) };
  if ("drag" in step) {
    return {
      target: step.drag,
      purpose: "click",
      goal: step.to,
      act: (control, options, goal) => drag(control, goal, options),
    };
  }
  if ("fill" in step)
    return { target: step.fill, purpose: "fill", act: (control, options) => control.fill(step.value, options) };
  if ("select" in step) {
    return {
      target: step.select,
      purpose: "select",
      act: (control, options) => control.selectOption(step.value, options),
    };
  }
  if ("check" in step)
    return { target: step.check, purpose: "check", act: (control, options) => control.check(options) };
  if ("uncheck" in step)
    return { target: step.uncheck, purpose: "check", act: (control, options) => control.uncheck(options) };
  if ("upload" in step)
    return { target: step.upload, purpose: "upload", act: (control, options) => upload(control, step, options) };
  return undefined;
}

async function upload(control: Locator, step: Extract<BrowserStep, { upload: Target }>, options: { timeout: number }) {
  // Playwright takes an empty type from the file's name.
  const file = { name: step.file, mimeType: "", buffer: Buffer.from(step.content, step.encoding) };
  if (await control.evaluate((element) => element.matches("input[type=file]"), undefined, options))
    return control.setInputFiles(file, options);
  const opened = control.page().waitForEvent("filechooser", { timeout: Math.min(options.timeout, chooserMs) });
  const [chooser] = await Promise.all([opened.catch(() => undefined), control.click(options)]);
  if (!chooser) throw new Error("The control opens no file chooser");
  return chooser.setFiles(file, options);
}

/** Runs in the page. Whether Playwright would have to wait before it could act on the element. */
export function isObstructed(element: Element, option: string | undefined): boolean {
  if (element.matches(":disabled, [aria-disabled=true], [readonly]")) return true;
  if (element instanceof HTMLSelectElement && option !== undefined)
    return !Array.from(element.options).some(({ value, label }) => value === option || label === option);
  const isOnTop = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains((element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2));
  };
  if (isOnTop()) return false;
  element.scrollIntoView({ block: "center", behavior: "instant" });
  return !isOnTop();
}
