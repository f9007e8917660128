import { mapTexts } from "../lib/json.ts";
import type { Step } from "./step.ts";

/** `${name}` is a variable that an earlier step saved. `$${name}` is that text itself. */
export const variablePattern = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

export function variablesIn(value: unknown): string[] {
  const matches = [...JSON.stringify(value).matchAll(variablePattern)];
  return matches.flatMap(([, escaped, name]) => (escaped || !name ? [] : [name]));
}

export const savedBy = (step: Step): string[] =>
  ("parallel" in step ? step.parallel : [step]).flatMap((part) => Object.keys(("save" in part && part.save) || {}));

/** An explorer may send `${NAME}` as text. A config takes that for a misspelt variable, unless it is escaped. */
export function withLiteralsEscaped(steps: Step[]): Step[] {
  return steps.map((step, index) => {
    const saved = steps.slice(0, index).flatMap(savedBy);
    const escaped = (text: string) =>
      text.replace(variablePattern, (whole, mark, name) => (mark || saved.includes(name) ? whole : `$${whole}`));
    // In a command such a name is the shell's own.
    const commands = { ...("run" in step && { run: step.run }), ...("start" in step && { start: step.start }) };
    return { ...(mapTexts(step, escaped) as Step), ...commands };
  });
}
