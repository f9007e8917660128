import { truncate } from "../../lib/text.ts";
import type { Check } from "./failure.ts";
import { generalPathOf, lastLines } from "./normalise.ts";

/** React throws or logs it, by version and build; its production errors have only numbers. Vue and Svelte log it. */
const mismatch =
  /Minified React error #(418|419|421|422|423|425)\b|Hydration failed|error while hydrating|tree hydrated but|Text content d(oes|id) not match|Hydration (\w+ )+mismatch|hydration_mismatch/i;

/** What a server and a browser answer differently: the environment, the clock, chance and the locale. */
const telltale = /\b(window|document|navigator|localStorage|sessionStorage|Date|Intl|random\w*|toLocale\w+)\b/;

export const isHydrationError = (text: string): boolean => mismatch.test(text.slice(0, 1000));

/** One mismatch makes a framework report several errors, so a page has one failure. */
export const hydrationError: Check = ({ pageErrors = [], console = [], page }) => {
  const thrown = pageErrors.find(({ message }) => isHydrationError(message));
  const text =
    thrown?.message ?? console.find((line) => /error|warning/.test(line.level) && isHydrationError(line.text))?.text;
  if (text === undefined) return [];
  const path = generalPathOf(page?.url ?? "");
  return [
    {
      kind: "hydration-error",
      key: path,
      title: `${path} does not hydrate`,
      expected: "The browser renders what the server sent",
      actual: truncate(text, 400),
      log: lastLines(thrown?.stack ?? ""),
      telltale,
    },
  ];
};
