import type { Impacted, Report } from "../../crds/report.ts";
import { paragraphs } from "../../lib/text.ts";
import { impactTally, telemetryWords, trafficWords, viaWords } from "../review-words.ts";
import { entryPointsFirst, shownImpact } from "../select.ts";
import { locationWords } from "../words.ts";
import { code, folded, prose, rows, series } from "./markup.ts";

export function impactFold(report: Report): string | undefined {
  const impact = shownImpact(report);
  if (!impact) return undefined;
  const { entries, skipped } = impact;
  const skips = series(skipped, 1000, ({ path, reason }) => `${code(path, 100)} (${prose(reason, 80)})`);
  return folded(
    `What leads to the change: ${impactTally(impact)}`,
    paragraphs([
      "From the code graph. It does not say what ran.",
      rows(entryPointsFirst(entries), { room: 4000 }, impactRow),
      skips && `Not in the graph: ${skips}`,
    ]),
  );
}

function impactRow(entry: Impacted): string {
  const { kind, name, service, via } = entry;
  const parts = [
    `${code(name, 100)} (${kind}${service ? ` of ${code(service, 40)}` : ""}, ${code(locationWords(entry), 120)})`,
    via.length > 0 ? `via ${code(viaWords(entry), 200)}` : "changed",
    trafficWords(entry),
  ];
  return `- ${parts.filter(Boolean).join(" · ")}`;
}

export const telemetryLine = ({ telemetry }: Report): string | undefined =>
  telemetry && `${telemetryWords(telemetry)} ${series(telemetry.sources, 600, (source) => code(source, 100))}`;
