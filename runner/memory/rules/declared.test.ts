import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Config } from "../../../crds/config.ts";
import { createProject, temporaryFolder } from "../../../test/support/project.ts";
import { sourcesOf } from "../../../test/support/sources.ts";
import { Checkout } from "../../project/checkout.ts";
import { declaredRules } from "./declared.ts";

async function rulesOf(files: object, config: Config = {}) {
  const { rules, problems } = await declaredRules((await sourcesOf(files)).base, config);
  return { rules, problems, listed: rules.map(({ origin, text, paths = [] }) => [origin.label, text, ...paths]) };
}

const guide = `# Shop

The shop sells tea, and should be fun to work on?

## Setup

- You must have Node 20.
- Always run \`npm ci\` first.

## Code style

- Keep handlers short,
  and free of SQL.
- Run \`npm run lint\` before committing.

\`\`\`js
// Never use this example.
\`\`\`

<!-- Never read this. -->

## Money

Amounts are in cents. **Never** round twice.

In reports:

- Always name the currency.

## Don't

- Swallow errors

## Layout

- \`src/\` has the server
`;

test("takes a guide's rules with their lines and what they hang from, and leaves the rest", async () => {
  expect((await rulesOf({ "AGENTS.md": guide })).listed).toEqual([
    ["AGENTS.md:12", "Keep handlers short, and free of SQL."],
    ["AGENTS.md:24", "Money: Amounts are in cents. Never round twice."],
    ["AGENTS.md:28", "Money: In reports: Always name the currency."],
    ["AGENTS.md:32", "Never: Swallow errors"],
  ]);
});

test("a file as Windows saves it reads like a clean one", async () => {
  const { rules } = await rulesOf({ "AGENTS.md": guide });
  const saved = `\uFEFF${guide.replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"] as const)
    expect((await rulesOf({ "AGENTS.md": Buffer.from(saved, encoding) })).rules).toEqual(rules);
});

test("a nested file holds for its folder, and a link or a copy counts once", async () => {
  const text = "- Never log a token.\n";
  const project = await createProject({
    ...{ "AGENTS.md": text, ".github/CONTRIBUTING.md": text, "web/CLAUDE.md": text },
    ...{ "node_modules/a/AGENTS.md": text, ".claude/skills/a/AGENTS.md": text, "docs/api/agents.md": text },
  });
  await symlink("AGENTS.md", join(project.dir, "CLAUDE.md"));
  const checkout = await Checkout.open(project.dir, await temporaryFolder(), new AbortController().signal);
  const { rules } = await declaredRules((await checkout.sources(undefined, "main", [])).head, {});
  expect(rules.map(({ origin, paths }) => [origin.label, paths])).toEqual([
    ["AGENTS.md:1", undefined],
    ["web/CLAUDE.md:1", ["web/**"]],
  ]);
});

test.each([
  ["globs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false", ["*.ts", "src/**/*.{js,jsx}"]],
  ['globs: ["api/**", "*.py"]', ["api/**", "*.py"]],
  ["globs:\n  - 'api/**'\n  - lib/*.go # ours\ndescription: a: b", ["api/**", "lib/*.go"]],
  ["globs: api/**\nalwaysApply: true", undefined],
  ["description:\nglobs:\nalwaysApply: false", undefined],
  ["globs: **/*", undefined],
])("reads Cursor's front matter %j", async (matter, paths) => {
  const { rules } = await rulesOf({ ".cursor/rules/api/one.mdc": `---\n${matter}\n---\n- Handlers return early\n` });
  const label = `.cursor/rules/api/one.mdc:${matter.split("\n").length + 3}`;
  expect(rules.map((rule) => [rule.origin.label, rule.text, rule.paths])).toEqual([
    [label, "Handlers return early", paths],
  ]);
});

test("reads plain lines of .cursorrules as a rule each", async () => {
  const { listed } = await rulesOf({
    ".cursorrules": "You are an expert in Go.\nUse tabs\nNever panic in a handler\n",
  });
  expect(listed.map(([, text]) => text)).toEqual(["Use tabs", "Never panic in a handler"]);
});

test("reads Greptile's file and folder, and says what it cannot read", async () => {
  const rules = [{ rule: "Bind each query.", scope: ["db/**"] }, { rule: "Off.", enabled: false }, { id: 7 }];
  const { listed, problems } = await rulesOf({
    "greptile.json": { customContext: { rules: [{ rule: "Sign each webhook.", scope: [] }, { rule: "" }] } },
    "api/greptile.json": { instructions: "Never mind this file." },
    "api/.greptile/config.json": JSON.stringify({ rules }, null, 2),
    "api/.greptile/files.json": { files: [{ path: "errors.md", scope: ["*.go"] }] },
    "api/.greptile/rules.md": "- Responses carry a request id\n",
    "api/errors.md": "Errors must be wrapped.\n\nThis was decided long ago.\n",
    "web/greptile.json": "{",
  });
  expect(listed).toEqual([
    ["greptile.json:1", "Sign each webhook."],
    ["api/.greptile/config.json:4", "Bind each query.", "api/db/**"],
    ["api/.greptile/rules.md:1", "Responses carry a request id", "api/**"],
    ["api/errors.md:1", "Errors must be wrapped.", "api/**/*.go"],
  ]);
  expect(problems).toEqual([
    expect.stringMatching(/web\/greptile.json.*not JSON/),
    expect.stringMatching(/config.json.*an entry of rules/),
  ]);
});

test("reads the config's rules and docs, and names a document that is missing or too large", async () => {
  const config = {
    rules: ["Be brief.", { text: "No sleeps.", paths: "test/", forbid: "sleep(" }],
    docs: ["handbook", { path: "notes/*.txt", paths: ["db/**"] }, "gone.md", "big.md"],
  };
  const files = {
    "handbook/a.md": "Never guess.",
    "notes/b.txt": "Always index keys.",
    "big.md": "a ".repeat(200_000),
  };
  const { listed, rules, problems } = await rulesOf({ "trialrun.yaml": config, ...files }, config);
  expect(listed).toEqual([
    ["trialrun.yaml:2", "Be brief."],
    ["trialrun.yaml:3", "No sleeps.", "test/"],
    ["handbook/a.md:1", "Never guess."],
    ["notes/b.txt:1", "Always index keys.", "db/**"],
  ]);
  expect(rules[1]?.forbid).toEqual(["sleep("]);
  expect(problems).toEqual([expect.stringContaining("gone.md"), expect.stringMatching(/big.md.*256 KiB/)]);
});
