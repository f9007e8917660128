import type { Step } from "../../crds/step.ts";
import { oneLine, plural, printable, shorten } from "../../lib/text.ts";
import { compareCalls } from "./calls.ts";
import { compareCommands } from "./command.ts";
import { compareDurations } from "./latency.ts";
import { comparePages, linesFixedPerSide } from "./page.ts";
import {
  allOf,
  type Detail,
  type Found,
  mapSamples,
  type Pass,
  partOf,
  type Samples,
  type StepSample,
} from "./pass.ts";
import { compareReplies } from "./response.ts";
import { ScreenshotComparer } from "./screenshot.ts";

export type { Found, Pass };

const shownDetails = 12;

/**
 * What is steady within base, steady within head, and not the same, over the steps that every pass reached.
 * Noise is learned from the passes, so what a single pass of each side shows is only a reason to run more.
 */
export function findDifferences(steps: Step[], base: Pass[], head: Pass[]): Found[] {
  if (base.length === 0 || head.length === 0) return [];
  const passes = { base, head };
  const stepCount = Math.min(steps.length, ...allOf(passes).map(({ length }) => length));
  const calls = compareCalls(passes, stepCount);
  const screenshots = new ScreenshotComparer();
  const seen = new Set<string>();

  return steps.slice(0, stepCount).flatMap((step, stepIndex) => {
    const samples = partOf(passes, (pass) => pass[stepIndex]);
    const byKind: ByKind = [
      ...(samples ? compareStep(step, samples, screenshots) : []),
      // Each stands alone: a new host must not hide behind another change of the same step.
      ...calls.flatMap((call): ByKind => (call.stepIndex === stepIndex ? [["outbound-call", [call]]] : [])),
    ];
    return byKind.flatMap(([kind, details]) => {
      const fresh = details.filter(({ key }) => !seen.has(`${kind} ${key}`));
      for (const { key } of fresh) seen.add(`${kind} ${key}`);
      return fresh.length > 0 ? [{ kind, stepIndex, ...merged(fresh) }] : [];
    });
  });
}

type ByKind = [kind: Found["kind"], details: Detail[]][];

function compareStep(step: Step, samples: Samples<StepSample>, screenshots: ScreenshotComparer): ByKind {
  const subject = "request" in step ? step.request : JSON.stringify(step);
  const replies = partOf(samples, (sample) => sample.replies);
  const commands = partOf(samples, (sample) => sample.command);
  const pages = partOf(samples, (sample) => sample.page);
  const pictures = partOf(samples, (sample) => sample.screenshot);
  const durations = mapSamples(samples, (sample) => sample.durationMs);

  const { text, structure } = pages ? comparePages(pages) : { text: [], structure: [] };
  const isExplained = text.length > 0 || structure.length > 0;
  return [
    ["response", replies ? compareReplies(replies, subject) : []],
    ["command-output", commands ? compareCommands(commands, subject) : []],
    ["page-text", text],
    ["page-structure", structure],
    ["screenshot", pictures && !isExplained ? screenshots.compare(pictures, pages ? linesFixedPerSide(pages) : 0) : []],
    ["latency", ["wait", "mail", "upgrade"].some((key) => key in step) ? [] : compareDurations(durations, subject)],
  ];
}

function merged(details: Detail[]): Omit<Found, "kind" | "stepIndex"> {
  const [first, ...others] = details;
  const textOf = (side: "base" | "head") => {
    const lines = details.map((detail) => detail[side]).filter(Boolean);
    const shown = lines.slice(0, shownDetails).map((line) => shorten(printable(line), 400));
    return [...shown, ...(lines.length > shown.length ? [`… and ${lines.length - shown.length} more`] : [])].join("\n");
  };
  const more = others.length > 0 ? ` (and ${plural(others.length, "more change")})` : "";
  return {
    title: `${shorten(oneLine(first?.title ?? ""), 200)}${more}`,
    base: textOf("base"),
    head: textOf("head"),
    lines: details.map(({ base, head }) => ({ base, head })),
    ...(first?.pixelDiff && { pixelDiff: first.pixelDiff }),
  };
}
