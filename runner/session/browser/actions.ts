import type { Locator } from "playwright-core";
import type { BrowserStep, Target } from "../../../crds/step.ts";
import type { Purpose } from "./locate.ts";

export interface Action {
  target: Target;
  purpose: Purpose;
  act(control: Locator, options: { timeout: number }): Promise<unknown>;
}

/** What a step does to a control, if it is that kind of step. */
export function actionOf(step: BrowserStep): Action | undefined {
  if ("click" in step)
    return { target: step.click, purpose: "click", act: (control, options) => control.click(options) };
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
  return undefined;
}
