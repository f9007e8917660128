import type { Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import { modelFinding } from "./review-samples.ts";
import { sampleFinding } from "./samples.ts";

/** All that rules and memory add to a report. Each origin has `url`, if it is given. */
export function memoryParts(url?: string): Required<Pick<Report, "findings" | "notes" | "dismissedNotes" | "guards">> {
  const merge: Origin = { kind: "merge", label: "#12", url };
  const comment: Origin = { kind: "comment", label: "a review comment on #7", url, by: "ada" };
  const dismissed = { reason: "The cart is meant to empty", origin: { ...comment, label: "a reply on #9" } };
  const back = sampleFinding({ remembered: merge, dismissed: { ...dismissed, reason: "Nobody sends that" } });
  const note = {
    id: "71c0de44aa",
    text: 'This line uses "console.log", which a rule forbids.',
    basis: "read" as const,
    location: { file: "src/orders.ts", line: 12 },
    code: "console.log(order);",
    rule: { id: "9f2b61d0", text: "We never use `console.log` here.", origin: comment },
  };
  const guard = { origin: merge, title: "GET /api/cart answers 500" };
  return {
    findings: [
      back,
      modelFinding({ id: "5d1541b0aa", fix: undefined, caveat: undefined, byModel: undefined, dismissed }),
    ],
    notes: [note],
    dismissedNotes: [
      {
        ...note,
        id: "0ff1ce0b22",
        location: { file: "src/boot.ts", line: 3 },
        dismissed: { ...dismissed, reason: "It is the banner" },
      },
    ],
    guards: {
      entries: [
        { ...guard, id: back.id, title: back.title, result: "back", finding: back.id },
        { ...guard, id: "1a2b3c4d5e", result: "held" },
        {
          ...guard,
          id: "2b3c4d5e6f",
          title: "GET /api/wishes hangs",
          result: "stale",
          detail: "its route now answers 404",
        },
      ],
      unrelated: 14,
    },
  };
}
