import type { Check } from "./failure.ts";
import { isHydrationError } from "./hydration-error.ts";
import { lastLines, normaliseError } from "./normalise.ts";
import { followsLack } from "./outside-lack.ts";

export const pageError: Check = ({ pageErrors = [] }) =>
  pageErrors
    .filter((error) => !isHydrationError(error.message) && !followsLack(error))
    .map(({ message, stack }) => {
      const [line = ""] = message.split("\n");
      return {
        kind: "page-error",
        key: normaliseError(line),
        title: `The page throws ${line}`,
        expected: "No uncaught error in the page",
        actual: message,
        log: lastLines(stack),
        error: line,
        stack,
      };
    });
