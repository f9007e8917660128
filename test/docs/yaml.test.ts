import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesMatching, pages, problemsIn } from "./pages.ts";
import { yamlProblems } from "./yaml-kinds.ts";

const blocks = pages.flatMap((page) => page.blocks);

const samples = { name: "store-7", repository: "https://github.com/acme/store", pullRequest: 7, head: "main" };

/** A run's manifest for Helm or Flux, with a sample in place of what that tool fills in. */
const filledIn = (text: string) =>
  text.includes("\nkind: PullRequestRun\n")
    ? text.replace(/^( +)(\w+): .*(\{\{.*\}\}|\$\{\w+\})$/gm, (_, margin, key) => `${margin}${key}: ${samples[key]}`)
    : text;

test("every block of code names its language, so that no YAML goes unchecked", () => {
  expect(blocks.filter(({ language }) => !language).map(({ place }) => place)).toEqual([]);
});

test("every YAML block is valid", () => {
  const examples = blocks.filter(({ language }) => /^ya?ml$/i.test(language));
  expect(examples.length).toBeGreaterThan(0);
  expect(problemsIn(examples, yamlProblems)).toEqual([]);
});

test("so is the YAML that a shell block gives to a command", () => {
  const examples = blocks.flatMap(({ place, text }) =>
    [...text.matchAll(/<<'?YAML'?\n(.*?)\nYAML$/gms)].map(([, yaml]) => ({ place, text: yaml })),
  );
  expect(examples.length).toBeGreaterThan(0);
  expect(problemsIn(examples, yamlProblems)).toEqual([]);
});

test.each(filesMatching("examples/*.yaml", "examples/*.yml"))("%s is valid", (file) => {
  expect(yamlProblems(filledIn(readFileSync(file, "utf8")), file)).toEqual([]);
});

const run =
  "apiVersion: trialrun.dev/v1alpha1\nkind: PullRequestRun\nmetadata: {name: a}\nspec:\n  repository: https://a.example/b";

test.each([
  ["services: {web: {strat: npm start}}", 'Did you mean "start"?'],
  ["workflows: [{name: a, as: nobody, steps: [visit: /]}]", "not a user"],
  ["- clik: Save", 'Did you mean "click"?'],
  ["{version: 1, finding: {id: a}}", "as a reproduction"],
  [run, "needs pullRequest"],
  [`${run}\n  pullRequest: 1\n  config: {timeout: {}}`, 'Did you mean "timeouts"?'],
  ["queue: {maxRunz: 2}", "maxRunz"],
  ["telemetry: {uri: a}", "as Helm values"],
  ["servces: {}", "no kind"],
  ["a: [", "Flow sequence"],
])("%j is refused", (text, cause) => {
  expect(yamlProblems(text).join("\n")).toContain(cause);
});
