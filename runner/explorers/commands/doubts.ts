import type { Step } from "../../../crds/step.ts";
import type { Subject } from "./subject.ts";

/** Each costs replays, and one fault tends to show in many commands. */
const maxPerKind = 3;

export interface Doubt {
  kind: "fails" | "silent" | "unwritten" | "garbled" | "inert" | "lost";
  /** Doubts of one kind and cause are one fault. */
  cause: string;
  title: string;
  steps: Step[];
  intent?: string;
}

export function raise({ tour, raised }: Subject, { kind, cause, ...suspicion }: Doubt): void {
  const group = `${kind} ${suspicion.intent ? "meant" : "unmeant"} `;
  const isSpent = [...raised].filter((key) => key.startsWith(group)).length >= maxPerKind;
  if (isSpent || raised.has(group + cause)) return;
  raised.add(group + cause);
  tour.suspect(suspicion);
}
