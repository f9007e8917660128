import { expect, test } from "vitest";
import { watchSpecSchema } from "../../crds/watched-repository.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import { headSha, somePull, someRun, someWatchRecord } from "../test-support.ts";
import { isWanted, touchesPaths } from "./filters.ts";
import { intentFor, revisionOf } from "./intent.ts";

test.for([
  [{}, {}, true],
  [{}, { isDraft: true }, false],
  [{ drafts: true }, { isDraft: true }, true],
  [{ baseBranches: ["release/*"] }, {}, false],
  [{ baseBranches: ["release/*"] }, { base: { label: "release/2" } }, true],
  [{ labels: ["try", "Preview"] }, { labels: ["preview"] }, true],
  [{ labels: ["try"] }, {}, false],
  [{ labels: [] }, {}, true],
  [{ ignoreLabels: ["wip"] }, { labels: ["bug", "wip"] }, false],
  [{ authors: ["grace"] }, {}, false],
  [{ ignoreAuthors: ["dependabot[bot]"] }, { author: "dependabot[bot]" }, false],
  [{ ignoreAuthors: ["dependabot[bot]"] }, { author: "dependabotb" }, true],
] as const)("the filters %j want a pull request with %j: %s", ([filters, pull, wanted]) => {
  expect(isWanted(somePull(pull), filters)).toBe(wanted);
});

const docs = (count: number) => Array.from({ length: count }, (_, index) => ({ path: `docs/${index}.md` }));

test.for([
  ["a listed path", { paths: ["src/**"] }, [...docs(1), { path: "src/.env" }], true],
  ["only other paths", { paths: ["src/**"] }, docs(2999), false],
  ["only ignored paths", { paths: ["src/**"], ignorePaths: ["**/*.md"] }, [{ path: "src/a.md" }], false],
  ["a move out of a listed path", { paths: ["src/**"] }, [{ path: "attic/a.js", formerPath: "src/a.js" }], true],
  ["as many files as GitHub lists", { ignorePaths: ["docs/**"] }, docs(3000), true],
] as const)("a change with %s", async ([, filters, files, isRun]) => {
  expect(await touchesPaths(files, filters)).toBe(isRun);
});

const dayMs = 24 * 3_600_000;
const spec = watchSpecSchema.parse({ repository: "https://git.example/acme/store" });

function finishedRun(published = "Posted", status = {}) {
  const run = someRun({ head: headSha });
  const finished = {
    verdict: "Passed",
    attempt: 1,
    headSha,
    baseRef: "main",
    completionTime: new Date(0).toISOString(),
  };
  const conditions = [{ type: "Published", reason: published }];
  return { ...run, status: { ...finished, inputsDigest: inputsDigestOf(run), conditions, ...status } };
}

const pushed = somePull({ head: { sha: "c".repeat(40) } });
const [none, asItIs, again] = [
  { kind: "none" },
  { kind: "run", rerun: undefined },
  { kind: "run", rerun: "attempt-1" },
];

test.for([
  ["a finished run", {}, { ...asItIs, dueAt: 14 * dayMs }],
  ["a push", { pull: pushed }, { spec: { head: pushed.head.sha }, dueAt: undefined }],
  ["a changed base", { pull: somePull({ base: { label: "next" } }) }, again],
  ["a head that was elsewhere and is back", { run: finishedRun("Superseded") }, again],
  [
    "a run that has just failed to reach GitHub",
    { run: finishedRun("NoCommit", { headSha: undefined }) },
    { ...asItIs, dueAt: 300_000 },
  ],
  ["a run that failed to reach GitHub", { now: dayMs, run: finishedRun("NoCommit", { headSha: undefined }) }, again],
  ["a forgotten pull request", { run: undefined, now: Date.parse(somePull().updatedAt) + 15 * dayMs }, none],
  ["closing before the verdict is posted", { pull: undefined, run: finishedRun("Retrying") }, { dueAt: dayMs }],
  ["a filter that has stopped matching", { passesFilters: false }, asItIs],
  ["a push once a filter has stopped matching", { passesFilters: false, pull: pushed }, none],
  [
    "a command against the filters",
    { passesFilters: false, run: undefined, record: someWatchRecord({ forcedSha: headSha }) },
    asItIs,
  ],
  [
    "a fork's next commit",
    { pull: { ...pushed, isFork: true }, record: someWatchRecord({ approvedSha: headSha }) },
    { spec: { needsApproval: true } },
  ],
  ["an old run", { now: 15 * dayMs }, { ...none, isPruned: true }],
  ["an old run whose verdict is not posted", { now: 15 * dayMs, run: finishedRun("Retrying") }, asItIs],
  ["a run that was pruned", { run: undefined, record: someWatchRecord({ retired: revisionOf(somePull()) }) }, none],
  ["closing", { pull: somePull({ isOpen: false }) }, none],
  [
    "closing, with retention",
    { pull: undefined, spec: { ...spec, retention: { closed: "24h" } } },
    { spec: { keepFor: "0s" }, dueAt: dayMs },
  ],
] as const)("the intent for %s", ([, changes, intent]) => {
  const facts = { spec, pull: somePull(), passesFilters: true, record: someWatchRecord(), run: finishedRun(), now: 0 };
  expect(intentFor({ ...facts, ...changes })).toMatchObject(intent);
});
