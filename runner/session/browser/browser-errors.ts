import { RunError } from "../../../crds/verdict.ts";
import { messageOf, printable } from "../../../lib/text.ts";
import type { Performed } from "../observation.ts";

export const isReplaced = (error: unknown) => /context was destroyed|navigat|detached/i.test(messageOf(error));

export const lostBrowser = (error: unknown) => new RunError("SandboxLost", `Lost the browser: ${messageOf(error)}`);

/** What one of Playwright's errors means for a step. */
export function explain(error: unknown): Performed {
  const [first = "", ...attempts] = printable(messageOf(error)).split("\n");
  if (!(error instanceof Error && error.name === "TimeoutError"))
    return { blocked: first.replace(/^[\w.]+: (Error: )?/, "") };
  const obstacle = attempts.findLast((line) =>
    /not (visible|enabled|editable|stable)|intercepts|did not find/.test(line),
  );
  return obstacle
    ? { blocked: `The control cannot be used: ${obstacle.replace(/^[\s\d×-]+/, "")}` }
    : { stuck: "page" };
}
