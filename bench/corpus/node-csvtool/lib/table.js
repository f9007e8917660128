export function parse(text, delimiter) {
  const [header = "", ...lines] = text.split(/\r?\n/).filter(Boolean);
  const columns = header.split(delimiter);
  const rows = lines.map((line) => {
    const cells = line.split(delimiter);
    return Object.fromEntries(columns.map((column, index) => [column, cells[index] ?? ""]));
  });
  return { columns, rows };
}

export const sortBy = (rows, column) =>
  rows.toSorted((a, b) => a[column].localeCompare(b[column], "en", { numeric: true }));

export function render(columns, rows, format) {
  if (format === "json") return `${JSON.stringify(rows, columns, 2)}\n`;
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return `${lines.map((cells) => cells.join(",")).join("\n")}\n`;
}
