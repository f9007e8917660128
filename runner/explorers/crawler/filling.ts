import type { Step } from "../../../crds/step.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import type { Random } from "../random.ts";
import { sampleFile } from "../sample-files.ts";
import { plausibleValue } from "../values.ts";
import { either, targetOf } from "./naming.ts";
import type { Pair } from "./pairing.ts";

/** `sparse` fills only what a form needs. A number takes that option of each list, and ticks each box. */
export type Manner = "plausible" | "sparse" | "empty" | "odd" | number;

/** A word that was entered, by which the data is known again. */
export interface Entry {
  word: string;
  field: Control;
}

export interface Filling {
  steps: Step[];
  entries: Entry[];
}

const maxFields = 16;
const freeTypes = ["text", "textarea", "search", "email", "url", "password", "editable"];

export const isField = ({ head }: Pair): boolean => !["link", "button", "area"].includes(head.kind);

/** `given` has the last word on a text field. */
export function fill(
  fields: Pair[],
  manner: Manner,
  random: Random,
  given: (field: Control) => string | undefined = () => undefined,
): Filling {
  const usable = fields.filter(({ head }) => !head.isDisabled).slice(0, maxFields);
  const standIn = usable.find(({ head, base }) => base && ["text", "textarea", "email"].includes(head.type));
  const isLent = usable.some(({ base }) => !base);
  const filling: Filling = { steps: [], entries: [] };
  // What only head has comes first, so that the stand-in gets its own value afterwards.
  for (const pair of [...usable.filter(({ base }) => !base), ...usable.filter(({ base }) => base)]) {
    const field = pair.head;
    const word = random.word();
    const radios = usable.filter(({ head }) => head.kind === "radio" && head.key === field.key).map(({ head }) => head);
    const isFirstText = pair === usable.find(({ head }) => head.kind === "text");
    const isLeftOut = manner === "empty" || (manner === "sparse" && !field.isRequired && !isFirstText);
    // Base types into a field that it has, and so gets as far as head: an old fault behind a new field stays old.
    const borrowed = !pair.base && standIn?.base && { css: either(field.selector, standIn.base.selector) };
    const target = targetOf(pair);

    if (field.kind === "text") {
      const value = given(field) ?? (isLeftOut ? emptied(field) : textFor(field, manner, word));
      if (value === undefined || (value === field.value && !(isLent && pair === standIn))) continue;
      filling.steps.push({ fill: borrowed || target, value });
      if (value.includes(word) && pair.base && field.type !== "password") filling.entries.push({ word, field });
    } else if (isLeftOut) {
      // Lists and boxes stay as they are.
    } else if (field.kind === "file") {
      const sample = sampleFile(field.limits.accept, `${field.key} ${field.name}`, word);
      const file = manner === "odd" ? `O'Neil 100% (日本語) #${sample.file}` : sample.file;
      filling.steps.push({ upload: target, ...sample, file });
    } else if (field.kind === "select") {
      const value = optionFor(pair, manner);
      if (value !== undefined) filling.steps.push({ select: target, value });
    } else if (shouldTick(field, radios, manner)) {
      filling.steps.push(borrowed ? { click: borrowed } : { check: target });
    }
  }
  return filling;
}

const emptied = ({ type }: Control) => (type === "range" || type === "color" ? undefined : "");

function textFor(field: Control, manner: Manner, word: string): string | undefined {
  const { type, key, name, value, limits } = field;
  if (type === "range") return limits.max || "100";
  if (type === "number") return numberFor(field, manner);
  if (type === "week") return "2031-W11";
  if (!freeTypes.includes(type))
    return limits.max || (value && type !== "color" ? undefined : plausibleValue([type], word));

  const isPlain = !["email", "url", "password"].includes(type);
  const plausible = plausibleValue([isPlain ? "" : type, key, name, type], word);
  if (manner === "odd" && isPlain) return ` ${word} O'Neil & "Søn" <b>100%</b> (日本語 [🙂 a/b\\c?#, `;
  // What the app itself put in a field, or shows as an example of a number, is more likely to suit it than a guess.
  if (value && (!plausible.includes(word) || /^[\d[{<]/.test(value))) return undefined;
  if (plausible === word && /^\d[\d .:-]{0,20}$/.test(limits.placeholder)) return limits.placeholder;
  return plausible.padEnd(Math.min(Number(limits.minlength), 200), "x").slice(0, Number(limits.maxlength) || undefined);
}

function numberFor({ key, name, value, limits }: Control, manner: Manner): string {
  if (manner === "odd") return limits.min || "0";
  const usual = Number(value) || Number(plausibleValue([key, name, "number"], "")) || 2;
  return String(Math.max(Number(limits.min || -Infinity), Math.min(usual, Number(limits.max || Infinity))) || 0);
}

/** Those that both sides offer. */
export const optionsOf = ({ head, base = head }: Pair): string[] =>
  head.options.filter((option) => option !== "" && base.options.includes(option));

function optionFor(pair: Pair, manner: Manner): string | undefined {
  const others = optionsOf(pair).filter((option) => option !== pair.head.value);
  if (typeof manner === "number") return others[manner % others.length];
  return pair.head.value === "" ? others[0] : undefined;
}

function shouldTick(field: Control, radios: Control[], manner: Manner): boolean {
  if (field.isChecked) return false;
  if (field.kind === "checkbox")
    return manner === 0 || field.isRequired || /agree|accept|terms|consent/i.test(`${field.key} ${field.name}`);
  const others = radios.filter(({ isChecked }) => !isChecked);
  if (typeof manner === "number") return field === others[manner % others.length];
  return others.length === radios.length && field === radios[0];
}
