import { fileURLToPath } from "node:url";
import { execa } from "execa";

const root = fileURLToPath(new URL("../..", import.meta.url));

export const code = (text: string) => `\`${text}\``;

export const table = (headings: string[], rows: string[][]): string =>
  [headings, headings.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

/** A description is plain text, but for code in backticks, addresses, and the names of pages, which become links. */
export function prose(description: string): string {
  const special =
    /`[^`]*`|docs\/(?<page>[\w-]+\.md)(?<anchor>#[\w-]+)?|(?<literal>https?:\/\/\S*[\w/]|\$\{\w+\})|[\\*_<[]/g;
  return description.replace(special, (match, page?: string, anchor = "", literal?: string) => {
    if (page) return `[${page}](${page}${anchor})`;
    if (literal) return code(literal);
    return match.length === 1 ? `\\${match}` : match;
  });
}

/** The page as the formatter would leave it, so that the linter and `--check` agree. */
export async function formatPage(path: string, blocks: string[]): Promise<string> {
  const input = `${blocks.filter(Boolean).join("\n\n")}\n`;
  const options = { input, cwd: root, preferLocal: true, stripFinalNewline: false };
  return (await execa("biome", ["format", `--stdin-file-path=${path}`], options)).stdout;
}
