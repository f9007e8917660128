import type { Reproduction } from "../../crds/reproduction.ts";
import { idOf } from "../checks/failure.ts";
import type { Attempt } from "../confirm/attempt.ts";
import type { Exchange } from "../session/observation.ts";

const maxOutputLength = 2000;

/** How a replay ended, for a caller that asks whether a failure was mended or taken away. */
export interface Seen {
  /** The last step that was tried. */
  stepIndex: number;
  /** That step's requests. */
  exchanges: Pick<Exchange, "method" | "url" | "body" | "result">[];
  /** The start of what its command printed. */
  output?: string;
  isSameFailure: boolean;
  /** Anything but an unmet expectation, at any step. */
  hasHardFailure: boolean;
}

export function seenIn({ steps, failures }: Attempt, { finding }: Reproduction): Seen {
  const { exchanges = [], command } = steps.at(-1)?.observation ?? {};
  return {
    stepIndex: steps.length - 1,
    exchanges: exchanges.map(({ method, url, body, result }) => ({ method, url, body, result })),
    output: command && (command.stderr + command.stdout).slice(0, maxOutputLength),
    isSameFailure: failures.some((failure) => idOf(failure) === finding.signature),
    hasHardFailure: failures.some(({ kind }) => kind !== "broken-expectation"),
  };
}
