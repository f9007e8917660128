import { existsSync, readFileSync } from "node:fs";
import { execaSync } from "execa";
import GithubSlugger from "github-slugger";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";

/** A piece of a page. `place` is its file and line. */
export interface Piece {
  place: string;
  text: string;
}

export interface Page {
  path: string;
  anchors: string[];
  links: Piece[];
  inlineCode: Piece[];
  blocks: (Piece & { language?: string })[];
}

/** New files count before they are committed, and what git ignores never does. */
export const filesMatching = (...patterns: string[]): string[] =>
  execaSync("git", ["ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate", ...patterns], {
    lines: true,
  }).stdout.filter((path) => existsSync(path));

export function readPage(path: string, markdown = readFileSync(path, "utf8")): Page {
  const page: Page = { path, anchors: [], links: [], inlineCode: [], blocks: [] };
  const slugger = new GithubSlugger();
  visit(fromMarkdown(markdown), (node) => {
    const place = `${path}:${node.position?.start.line}`;
    if (node.type === "heading") page.anchors.push(slugger.slug(textOf(node)));
    if ("url" in node) page.links.push({ place, text: node.url });
    if (node.type === "inlineCode") page.inlineCode.push({ place, text: node.value });
    if (node.type === "code") page.blocks.push({ place, text: node.value, language: node.lang ?? undefined });
  });
  return page;
}

export const pages = filesMatching("README.md", "docs/*.md", "skills/*.md", "examples/*.md").map((path) =>
  readPage(path),
);

/** A line for each problem, which says where it is. */
export const problemsIn = (pieces: Piece[], check: (text: string) => string[]): string[] =>
  pieces.flatMap(({ place, text }) => check(text).map((problem) => `${place}: ${problem}`));
