import type { Step, Target } from "../../../crds/step.ts";
import type { Gesture, Spot } from "../../session/browser/survey/survey.ts";
import { type Move, planOf } from "./move.ts";
import { either } from "./naming.ts";
import type { Screen } from "./screen.ts";

const verbs = { hover: "point at", doubleClick: "double-click", drag: "move" };

/** Pointing, double-clicking and dragging. */
export function gestureMoves({ head, base, route, isShared }: Screen): Move[] {
  return head.gestures.map((gesture) => {
    const { kind, at, to } = gesture;
    const twin = isShared ? twinOf(gesture, base.gestures) : undefined;
    // The same for each row of a list.
    const family = `${kind} ${at.selector} ${to?.selector}`.replace(/:nth-of-type\(\d+\)|\d+/g, "");
    return {
      kind: "gesture",
      key: `${family} ${route}`,
      family,
      familySize: 2,
      name: `${verbs[kind]} "${at.name.slice(0, 60) || at.selector}"`,
      subject: { hover: "hover", doubleClick: "dblclick edit", drag: "drag drop" }[kind],
      // Pointing only brings out other controls.
      expectsNothing: kind === "hover" || !twin,
      plan: planOf(stepFor(gesture, twin)),
    };
  });
}

function twinOf({ kind, at, to }: Gesture, others: Gesture[]): Gesture | undefined {
  const by = (part: keyof Spot) =>
    others.find((other) => other.kind === kind && other.at[part] === at[part] && other.to?.[part] === to?.[part]);
  return by("selector") ?? (at.name ? by("name") : undefined);
}

function stepFor({ kind, at, to }: Gesture, twin: Gesture | undefined): Step {
  const targetAt = (head: Spot, base = head): Target => ({ css: either(head.selector, base.selector) });
  const target = targetAt(at, twin?.at);
  if (to) return { drag: target, to: targetAt(to, twin?.to) };
  return kind === "hover" ? { hover: target } : { doubleClick: target };
}
