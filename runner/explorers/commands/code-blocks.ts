export interface CodeBlock {
  language: string;
  /** The last line of prose before it. */
  caption: string;
  lines: string[];
}

const maxLines = 5000;
const fence = /^(\s*)(?:`{3,}|~{3,})\s*(\w*)(.*)/;

/** Fenced and indented blocks, of Markdown or reStructuredText. A code span in prose is a block of one line. */
export function codeBlocks(text: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let caption = "";
  let open: { block: CodeBlock; indent: number; isFenced: boolean } | undefined;
  const start = (language: string, title: string, indent: number, isFenced: boolean) => {
    const block: CodeBlock = { language, caption: `${caption} ${title}`.trim(), lines: [] };
    blocks.push(block);
    return { block, indent, isFenced };
  };
  const unmarked = text.replace(/^<\/?pre>$/gm, "```").replace(/<\/?(b|i|strong)>/g, "");
  for (const line of unmarked.split("\n", maxLines).map((whole) => whole.slice(0, 1000))) {
    const [, margin, language = "", title = ""] = fence.exec(line) ?? [];
    const depth = line.search(/\S/);
    if (margin !== undefined) {
      open = open?.isFenced ? undefined : start(language, title, margin.length, true);
      caption = "";
    } else if (open && (open.isFenced || depth < 0 || depth >= open.indent)) {
      open.block.lines.push(line.slice(open.indent));
    } else if (/^(\t| {3,})[^\s*-]/.test(line)) {
      open = start("", "", depth, false);
      open.block.lines.push(line.trim());
    } else if (depth >= 0) {
      open = undefined;
      caption = line;
      const spans = [...line.matchAll(/`([^`]+ [^`]+)`/g)];
      blocks.push(...spans.map(([, span = ""]) => ({ language: "span", caption: "", lines: [span] })));
    }
  }
  return blocks;
}

const prompt = /^\s*(?:\(\w+\) )?(?:[\w@~:/.-]{0,40}\$|[%>❯➜▶λ]) +/;
const fileName = /[\w./-]{0,80}\w\.[a-z]{2,5}\b|(?<![\w/])\.\w+rc\b/g;

/** The lines that a reader would type. Where a block has prompts, the rest of it is output. */
export function typedLines({ language, lines }: CodeBlock): string[] {
  if (/^(py|js|ts|javascript|typescript|go|ya?ml|toml|diff)/.test(language)) return [];
  if (lines.some((line) => line.startsWith(">>> "))) return [];
  const joined = lines
    .join("\n")
    .replace(/\\\n\s*(> )?/g, " ")
    .replace(/\|\n/g, "| ")
    .split("\n");
  const prompted = joined.filter((line) => prompt.test(line));
  const hasPrompts = prompted.some((line) => !line.trimStart().startsWith(">"));
  return (hasPrompts ? prompted : joined).map((line) => line.replace(prompt, "").trim()).filter(Boolean);
}

/** The files that a page shows: under their name, after `$ cat name`, or as a here-document. */
export function shownFiles(blocks: CodeBlock[]): Map<string, string> {
  const files = new Map<string, string>();
  const add = (name: string | undefined, lines: string[]) => {
    if (name && !files.has(name) && lines.length > 0) files.set(name, `${lines.join("\n").trimEnd()}\n`);
  };
  for (const { language, caption, lines } of blocks) {
    for (const [index, line] of lines.entries()) {
      const [, call] = /^(?:\$ )?cat (.+)/.exec(line) ?? [];
      if (!call) continue;
      const end = /<<-? ?['"]?(\w+)/.exec(call)?.[1];
      const rest = lines.slice(index + 1, index + 200);
      const length = rest.findIndex((other) => (end ? other.trim() === end : other.startsWith("$ ")));
      const isShown = end !== undefined || (line.startsWith("$") && !/[|>]/.test(call));
      if (isShown) add(call.match(fileName)?.[0], rest.slice(0, length < 0 ? undefined : length));
    }
    if (/^(span|sh|bash|zsh|shell|console)/.test(language) || lines.some((line) => line.startsWith("$ "))) continue;
    const inComment = /^(?:#|\/\/) (\S+)$/.exec(lines[0] ?? "")?.[1]?.match(fileName)?.[0];
    if (inComment) add(inComment, lines.slice(1));
    else add(caption.match(fileName)?.at(-1), lines);
  }
  return files;
}
