import type { Difference, Report } from "../../crds/report.ts";
import { plural } from "../../lib/text.ts";
import { sortedDifferences } from "../select.ts";
import { code, folded, prose, rows } from "./markup.ts";

function differenceRow({ title, workflow, base, head, prominent }: Difference): string {
  const side = (name: string, text: string) => (text ? `\n  - ${name}: ${code(text, 160)}` : "");
  const excuse = prominent ? `\n  - not blocking, since ${prose(prominent, 200)}` : "";
  return `- ${prose(title, 200)} (in ${code(workflow, 80)})${side("base", base)}${side("head", head)}${excuse}`;
}

/** The prominent ones, and a fold with the others. */
export function differenceSections(report: Report): (string | false)[] {
  const { prominent, ordinary } = sortedDifferences(report);
  return [
    prominent.length > 0 && `**Check that these are meant:**\n\n${rows(prominent, { room: 4000 }, differenceRow)}`,
    ordinary.length > 0 &&
      folded(
        `${plural(ordinary.length, "difference")} from base (not blocking)`,
        rows(ordinary, { room: 5000 }, differenceRow),
      ),
  ];
}
