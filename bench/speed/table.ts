import type { Figure } from "./figure.ts";

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

const ratioOf = ({ ours, floor }: Figure) => median(ours) / median(floor);

export const meetsTarget = (figure: Figure): boolean => ratioOf(figure) <= figure.target;

function amount(values: number[], unit: Figure["unit"]): string {
  const inSeconds = unit === "ms" && median(values) >= 1000;
  const spell = (value: number) => (inSeconds ? (value / 1000).toFixed(1) : value.toFixed(0));
  const [least, most] = [spell(Math.min(...values)), spell(Math.max(...values))];
  return `${spell(median(values))} ${inSeconds ? "s" : unit}${least === most ? "" : ` (${least} to ${most})`}`;
}

/** As Markdown: medians, each with its range. */
export function renderFigures(figures: Figure[]): string {
  const header = ["What", "Trialrun", "Against", "Floor", "Ratio", "Target"];
  const rows = figures.map((figure) => [
    figure.what,
    amount(figure.ours, figure.unit),
    figure.against,
    amount(figure.floor, figure.unit),
    ratioOf(figure).toFixed(2),
    `${figure.target}, ${meetsTarget(figure) ? "met" : "missed"}`,
  ]);
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
