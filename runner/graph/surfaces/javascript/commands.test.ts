import { expect, test } from "vitest";
import { graphOf } from "../../test-support.ts";

test.each([
  [
    "commander",
    `import { program } from "commander";
const tags = program.command("tag");
tags.command("add <name>").option("--force").action(() => save());
program.command("list").action(() => {});`,
  ],
  [
    "yargs",
    `import yargs from "yargs";
yargs().command("tag", "Tags", (inner) => inner.command("add <name>", "Adds", {}, save)).command({ command: "list", handler() {} });`,
  ],
  [
    "cac",
    `import cac from "cac";
const cli = cac();
cli.command("tag add <name>").action(save);
cli.command("list").action(() => {});`,
  ],
])("%s: each subcommand leads to its own handler", async (_, source) => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": { name: "notes", bin: "dist/main.js" },
    "src/main.ts": `${source}\nfunction save() {}`,
  });

  expect(surfaces).toEqual(expect.arrayContaining(["notes", "notes list", "notes tag add"]));
  expect(surfacesLeadingTo("save")).toEqual(["notes tag add"]);
});

test("oclif and citty name a command by its file and by its meta", async () => {
  const { surfacesLeadingTo } = await graphOf({
    "package.json": { name: "notes", bin: "bin/run.js", dependencies: { "@oclif/core": "4", citty: "0" } },
    "bin/run.js": "",
    "src/commands/tag/add.ts": "export default class Add { run() { save(); } }\nfunction save() {}",
    "src/sync.ts": `export default defineCommand({ meta: { name: "sync" }, run() { send(); } });\nfunction send() {}`,
  });

  expect(surfacesLeadingTo("save")).toEqual(["notes tag add"]);
  expect(surfacesLeadingTo("send")).toEqual(["notes sync"]);
});

test("a program leads to all that its top level calls, and a script is named by its path", async () => {
  const { surfacesLeadingTo } = await graphOf({
    "package.json": { name: "notes", bin: { jot: "bin/jot.js" } },
    "bin/jot.js": `#!/usr/bin/env node\nrequire("../main").main();`,
    "tools/fill.js": `#!/usr/bin/env node\nrequire("../main").main();`,
    "main.js": "exports.main = () => {};",
  });

  expect(surfacesLeadingTo("main.js:main")).toEqual(["jot", "tools/fill.js"]);
});
