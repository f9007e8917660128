import { expect, test } from "vitest";
import { createProject } from "../../test/support/project.ts";
import { measure } from "./test-support.ts";

const tax = (body) => `exports.tax = (total) => {\n${body}\n};\n`;
const base = {
  "package.json": { scripts: { "db:fill": "node tools/fill.js" } },
  "main.js": `require("./tax.js");\n`,
  "tax.js": tax("  return total * 0.1;"),
  "unused.js": "Date.now();\n",
};
const unreached = { "tax.js": tax("  return total * 0.2;") };

async function reportOn(change, commands = { seed: "npm run db:fill" }) {
  const { run, meter, reach } = await measure(await createProject(base, change), commands);
  await run("node main.js");
  await meter.sample();
  return reach.report();
}

test.each([
  ["a function that was never called", unreached],
  ["a file that was never loaded", { "unused.js": "Date.parse('');\n" }],
  ["that, with docs and tests", { ...unreached, "README.md": "Hi", "tax.test.js": "Date.now();" }],
])("no changed code ran: %s", async (_, change) => {
  const { reach, noChangedCodeRan } = await reportOn(change);

  expect(reach.summary).toMatch(/^0 of 1 changed line ran; \w+\.js \d did not\.$/);
  expect(noChangedCodeRan).toBe(true);
});

test.each([
  ["a style sheet", "site.css", "p {}"],
  ["a template", "page.html", "<p>Hi</p>"],
  ["another language", "job.py", "print(1)"],
  ["a lockfile", "package-lock.json", {}],
  ["a binary file", "logo.png", Buffer.from([0, 1, 2])],
  ["a tool's config", "vite.config.js", "Date.now();"],
  ["a migration", "migrations/001.js", "Date.now();"],
  ["a script of the seed command", "tools/fill.js", "Date.now();"],
  ["a file that does not parse", "broken.js", "function ("],
  ["a deleted file", "unused.js", null],
])("%s is unknown, and may have had an effect", async (_, path, content) => {
  const { reach, noChangedCodeRan } = await reportOn({ ...unreached, [path]: content });

  expect(reach.files).toContainEqual({ path, method: "unknown", ran: [], missed: [] });
  expect(reach.summary).toContain(`Not measured: ${path.split("/").at(-1)}.`);
  expect(noChangedCodeRan).toBe(false);
});

test("a change of comments, indentation and docs has nothing to run", async () => {
  const change = { "tax.js": tax("// A tenth.\n    return total * 0.1; // For now."), "docs/tax.md": "A tenth." };

  expect(await reportOn(change)).toMatchObject({
    reach: { summary: "The change has no lines of code to run.", files: [] },
    noChangedCodeRan: false,
  });
});

test("nothing is missed in a server that had no probe", async () => {
  const { reach, noChangedCodeRan } = await reportOn(
    { "unused.js": "Date.parse('');\n" },
    { start: "NODE_OPTIONS= node -e \"require('net').createServer().listen(process.env.PORT, '127.0.0.1')\"" },
  );

  expect(reach.summary).toBe("Not measured: unused.js.");
  expect(noChangedCodeRan).toBe(false);
});

test("a renamed file with an odd name counts only its edited lines", async () => {
  const path = 'né "w"\ttax.js';
  const text = (last) => `${"Date.now();\n".repeat(9)}${last}\n`;
  const project = await createProject({ "old.js": text("") }, { "old.js": null, [path]: text("Date.parse('');") });
  const { run, meter, reach } = await measure(project);

  await run(`node '${path}'`);
  await meter.sample();

  const report = await reach.report();
  expect(report.reach.files).toEqual([{ path, method: "measured", ran: [[10, 10]], missed: [] }]);
  expect(report.diff).toContain("rename from old.js");
});

test("a huge change gives a bounded diff that says so", async () => {
  const { diff, reach } = await reportOn({ "huge.js": "Date.now();\n".repeat(500_000) });

  expect(diff.length).toBeLessThan(1.01 * 1024 * 1024);
  expect(diff.endsWith("+Date.now();\n[The rest of the diff is left out.]\n")).toBe(true);
  expect(reach.summary).toBe("Not measured: huge.js.");
});
