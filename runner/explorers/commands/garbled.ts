/** What a runtime prints for a value that is missing, or that nobody turned into text. */
const debris =
  /\[object (Object|Promise)\]|\bundefined\b|\bNaN\b|\bInvalid Date\b|<(generator object|bound method|function)\b|<[\w.]{1,80} object at|%!\w\(|\uFFFD/;

/** A line of base's output whose place head fills with debris, after the same opening. A new field is no such line. */
export function garbledLine(base: string, head: string): { line: string; debris: string } | undefined {
  const [before, after] = [base.slice(0, 20_000), head.slice(0, 20_000)];
  if (debris.test(before)) return undefined;
  const lines = before.split("\n");
  const garbledLines = after.split("\n");
  if (lines.length !== garbledLines.length) return undefined;
  for (const [index, garbled] of garbledLines.entries()) {
    const found = debris.exec(garbled);
    const line = lines[index]?.trim().slice(0, 200);
    if (!found || !line || after.includes(line)) continue;
    if (line.startsWith(garbled.slice(0, found.index).trimStart())) return { line, debris: found[0] };
  }
  return undefined;
}
