import { isPageCheck, type Step } from "../../crds/step.ts";
import { mapTexts } from "../../lib/json.ts";
import type { Failure } from "../checks/failure.ts";
import type { Change } from "./change.ts";

/** What shows that the change means to break a step's expectation. It is worded to follow "expects". */
export function signOfIntent(failure: Failure, step: Step, change: Change): string | undefined {
  const { noText, ...wanted } = "expect" in step ? { noText: undefined, ...step.expect } : { noText: undefined };
  const texts: string[] = [];
  mapTexts(failure.blocked && !isPageCheck(step) ? Object.values(step)[0] : wanted, (text) => texts.push(text));
  const gone = texts.find((text) => text.length > 2 && change.withdraws(text));
  if (gone) return `"${gone}", which the diff removes`;
  return noText && change.introduces(noText) ? `no "${noText}", which the diff adds` : undefined;
}
