import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { filesMatching, pages, problemsIn, readPage } from "./pages.ts";

const files = filesMatching();
const topFolders = new Set(files.filter((path) => path.includes("/")).map((path) => path.split("/")[0]));

function targetOf(link: string, from: string) {
  const [file, anchor] = link.split("#");
  return { path: file ? join(dirname(from), file) : from, anchor };
}

function linkProblems(link: string, from: string): string[] {
  if (/^[a-z]+:/.test(link)) return [];
  const { path, anchor } = targetOf(link, from);
  if (!existsSync(path)) return [`${link} leads to no file`];
  if (!anchor) return [];
  const { anchors } = pages.find((page) => page.path === path) ?? readPage(path);
  return anchors.includes(anchor) ? [] : [`${link} leads to no heading`];
}

/** Code that starts with one of our top folders is a path of ours, or of the example that the page is in. */
function pathProblems(code: string, from: string): string[] {
  const isPath = /^[\w.-]+\/[\w./-]*$/.test(code) && topFolders.has(code.split("/")[0]);
  return !isPath || existsSync(code) || existsSync(join(dirname(from), code)) ? [] : [`${code} does not exist`];
}

test("every link leads to a file and a heading that exist", () => {
  expect(pages.flatMap(({ path, links }) => problemsIn(links, (link) => linkProblems(link, path)))).toEqual([]);
});

test("every path that a page names exists", () => {
  expect(pages.flatMap(({ path, inlineCode }) => problemsIn(inlineCode, (code) => pathProblems(code, path)))).toEqual(
    [],
  );
});

test("every page that the chart or the source names exists", () => {
  const sources = filesMatching("charts", "*.ts", ":!*.test.ts", ":!test", ":!examples", ":!bench/corpus");
  const mentions = sources.flatMap((place) =>
    [...readFileSync(place, "utf8").matchAll(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g)].map(([text]) => ({ place, text })),
  );
  expect(mentions.length).toBeGreaterThan(0);
  expect(problemsIn(mentions, (link) => linkProblems(link, "README.md"))).toEqual([]);
});

test("the README leads to every page of the manual", () => {
  const linked = readPage("README.md").links.map(({ text }) => targetOf(text, "README.md").path);
  expect(filesMatching("docs/*.md").filter((path) => !linked.includes(path))).toEqual([]);
});

test("a wrong link or path is noticed", () => {
  const { links, inlineCode } = readPage("docs/cli.md", "[a](gone.md)\n[b](config.md#gone)\n`runner/gone.ts`");
  expect(problemsIn(links, (link) => linkProblems(link, "docs/cli.md"))).toEqual([
    "docs/cli.md:1: gone.md leads to no file",
    "docs/cli.md:2: config.md#gone leads to no heading",
  ]);
  expect(problemsIn(inlineCode, (code) => pathProblems(code, "docs/cli.md"))).toHaveLength(1);
});
