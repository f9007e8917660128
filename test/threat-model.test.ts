import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const page = readFileSync("docs/threat-model.md", "utf8");
const textOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** What follows `test(`, the call that `test.for(…)` returns, or the start of a row in its table. */
const titlesIn = (source: string) =>
  [...source.matchAll(/(?:\btest(?:\.concurrent)?\(|\)\(|^ *\[)\s*"([^"]*)/gm)].map(([, title]) => title);

const guards = [...page.matchAll(/\| `([^`]+\.test\.ts)`( †)? +\| `([^`]+)` +\|$/gm)].map(([, file, mark, title]) => ({
  file,
  title,
  isMarked: mark !== undefined,
}));

test("each test that the threat model names exists", () => {
  expect(guards).toHaveLength(page.match(/\.test\.ts/g).length);
  expect(guards.filter(({ file, title }) => !titlesIn(textOf(file)).some((one) => one.startsWith(title)))).toEqual([]);
});

test("it marks those that CI does not run, and no other", () => {
  const isOutside = (file: string) => /^test\/(long|cluster\/(long|faults))\//.test(file);
  expect(guards.filter(({ file, isMarked }) => isMarked !== isOutside(file))).toEqual([]);
});
