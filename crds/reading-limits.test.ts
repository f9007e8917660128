import { expect, test } from "vitest";
import { formatProblems, parseConfigFile, parseConfigValue } from "./config-file.ts";
import { maxNesting, maxProblems } from "./reading-limits.ts";
import { foreignYaml, maxYamlTokens } from "./yaml-document.ts";

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("");
const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
const read = (text: string) => parseConfigFile(Buffer.from(text), "a");
const problemsOf = (text: string) => formatProblems(read(text).problems ?? []);

/** Each anchor holds the one before it twice. */
const doubling = (first: string, twice: (alias: string) => string) =>
  `x-0: &a0 ${first}\n${times(40, (at) => `x-${at + 1}: &a${at + 1} ${twice(`*a${at}`)}\n`)}`;

test("nesting is taken up to the limit, and refused one level past it", () => {
  expect(problemsOf(`x-a: ${nested(maxNesting - 1)}`)).toBe("");
  expect(problemsOf(`x-a: ${nested(maxNesting)}`)).toBe("a:1: is nested deeper than the limit of 200 levels");
});

test.each([
  ["brackets", `x-a: ${nested(100_000)}`, /^a:1: is nested deeper than the limit/],
  ["dashes", `x-a:\n${"- ".repeat(100_000)}a`, /^a:2: is nested deeper than the limit/],
  [
    "depth made of aliases",
    `x-0: &a0 []\n${times(300, (at) => `x-${at + 1}: &a${at + 1} [*a${at}]\n`)}`,
    /nested deeper/,
  ],
  ["aliases of an empty list", doubling("[]", (one) => `[${one}, ${one}]`), /limit of 1,000,000 values$/],
  ["merges of an empty map", doubling("{}", (one) => `{<<: [${one}, ${one}]}`), /limit of 1,000,000 values$/],
  ["aliases of a long text", `x-a: &a ${"a".repeat(100_000)}\nx-b: [${"*a,".repeat(200)}]`, /^a:2: .* 16 MiB of text$/],
  ["a user's steps", `users: {a: [${"{},".repeat(501)}]}`, /^a:1: users.a must be at most 500 items$/],
  [
    "a workflow's steps",
    `workflows: [{name: a, steps: [${"{},".repeat(501)}]}]`,
    /^.*steps must be at most 500 items$/,
  ],
  ["workflows", `workflows: [${"{},".repeat(201)}]`, /^a:1: workflows must be at most 200 items$/],
  ["requests at once", `users: {a: [parallel: [${"{},".repeat(51)}]]}`, /^.*parallel must be at most 50 items$/],
  [
    "parallel within parallel",
    "users: {a: [parallel: [{parallel: []}, {}]]}",
    /parallel\[0\].parallel is not a known key/,
  ],
  ["a stray bracket alone", "]", /^a:1: Unexpected/],
  ["a key that is there twice", "version: 1\nversion: 1", /^a:2: Map keys must be unique$/],
])("%s: the refusal names the cause", (_, text, message) => {
  expect(problemsOf(text)).toMatch(message);
});

test.each([
  ["commas", `x-a: [${",".repeat(5000)}]`],
  ["equal keys", "a: 1\n".repeat(5000)],
  ["unknown keys", times(5000, (at) => `key${at}: 1\n`)],
])("of thousands of %s, only so many are mistakes", (_, text) => {
  expect(read(text).problems).toHaveLength(maxProblems);
});

test("an anchor may be used thousands of times, and a mistake in it is shown where it is used", () => {
  expect(problemsOf(`x-a: &a {a: 1}\nx-b: [${"*a,".repeat(5000)}]`)).toBe("");
  expect(problemsOf("x-a: &a 1\nusers:\n  a:\n    - *a")).toMatch(/^a:4: users.a\[0\] /);
});

test("spec.config has the same limit on nesting, however deep the API server lets it be", () => {
  const { problems } = parseConfigValue(
    JSON.parse(`{"users":{"a":[{"request":"GET /","json":${nested(9000)}}]}}`),
    "spec.config",
  );
  expect(formatProblems(problems)).toBe("spec.config: is nested deeper than the limit of 200 levels");
});

test("another tool's file has the limits too, but may repeat a key or refer to itself", () => {
  expect(foreignYaml("a: 1\na: &a {self: *a}")).toEqual({ a: { self: null } });
  expect(() => foreignYaml(doubling("[]", (one) => `[${one}, ${one}]`))).toThrow("limit of 1,000,000 values");
  expect(() => foreignYaml(`[${",".repeat(maxYamlTokens)}]`)).toThrow("limit of 5,000,000 YAML tokens");
});
