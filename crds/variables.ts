import type { Step } from "./step.ts";

/** `${name}` is a variable that an earlier step saved. `$${name}` is that text itself. */
export const variablePattern = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

export function variablesIn(value: unknown): string[] {
  const matches = [...JSON.stringify(value).matchAll(variablePattern)];
  return matches.flatMap(([, escaped, name]) => (escaped || !name ? [] : [name]));
}

export const savedBy = (step: Step): string[] =>
  ("parallel" in step ? step.parallel : [step]).flatMap((part) => Object.keys(("save" in part && part.save) || {}));
