import { createPatch } from "diff";
import { expect, test } from "vitest";
import { Change } from "../change.ts";
import { parseHelp } from "./help.ts";
import { intentToRefuse } from "./intent.ts";

const help = "Usage: tool [options]\n  --width <n>  Columns";
const command = { args: ["--width", "2"] };

/** Why head might mean to refuse a command that base took. `edits` gives each file's text before and after. */
function intentOf(
  edits,
  {
    args = command.args,
    stdout = "ok",
    stderr = "bad width",
    headHelp = help,
    headExamples = [command],
    isPromised = false,
  } = {},
) {
  const diff = Object.entries(edits).map(([path, [before, after]]) => createPatch(path, `${before}\n`, `${after}\n`));
  const subject = {
    program: { name: "tool", launcher: "node tool.js" },
    service: { dir: "." },
    ground: { change: new Change(diff.join("")) },
    topics: [{ path: [], base: parseHelp(help, "tool", []), head: parseHelp(headHelp, "tool", []) }],
    pages: { base: [[command]], head: [headExamples] },
  };
  return intentToRefuse(
    subject,
    { command: { args }, base: { stdout, stderr: "", written: [] }, head: { stdout: "", stderr } },
    isPromised,
  );
}

const slip = { "tool.js": ['if (n < 1) fail("bad width")', 'if (n > 1) fail("bad width")'] };

test("an old message on an edited line is no sign of intent, nor is a synopsis that gained an option", () => {
  expect(intentOf(slip)).toBeUndefined();
  expect(intentOf({ ...slip, "README.md": ["tool [--width N]", "tool [--width N] [--pad]"] })).toBeUndefined();
});

test("a new message is one, with its values filled in", () => {
  const edits = { "tool.js": ["", "fail(`width ${n} is too narrow`)"] };
  expect(intentOf(edits, { stderr: "width 2 is too narrow" })).toBe('the change adds "is too narrow"');
});

test("a new message is none for an example that the docs still show", () => {
  const [edits, stderr] = [{ "tool.js": ["", 'fail("too narrow to draw")'] }, "too narrow to draw"];
  expect(intentOf(edits, { stderr, isPromised: true })).toBeUndefined();
  expect(intentOf(edits, { stderr, isPromised: true, headExamples: [] })).toBe("the docs no longer show this example");
});

test("changed help, a withdrawn example, an announcement and a changed test are signs", () => {
  expect([
    intentOf(slip, { headHelp: `${help}, 10 or more` }),
    intentOf(slip, { headExamples: [] }),
    intentOf({ ...slip, "CHANGELOG.md": ["", "Narrow tables are no longer drawn"] }),
    intentOf({ ...slip, "tool.test.js": ['ok("--width", 2)', 'ok("--width", 20)'] }),
  ]).toEqual([
    "the help for --width changed",
    "the docs no longer show this example",
    'the change says "Narrow tables are no longer drawn"',
    "tool.test.js changed with it",
  ]);
});

test("an edited link to the project is no sign, and an edited call of the program is", () => {
  expect(intentOf({ ...slip, "README.md": ["see example.com/old/tool", "see example.com/new/tool"] })).toBeUndefined();
  expect(intentOf({ ...slip, "README.md": ["node tool.js a", "node tool.js b"] })).toBe("README.md changed with it");
});

test("an edited input, a stricter parser and an error that base hid are signs", () => {
  expect([
    intentOf({ "data/a.csv": ["1", "x"] }, { args: ["./data"] }),
    intentOf({ "package.json": ["12", "13"] }, { stderr: "error: too many arguments" }),
    intentOf({ "main.go": ["", "log.Fatal(err)"] }, { stdout: "" }),
    intentOf({ "main.go": ["", "log.Fatal(err)"] }),
  ]).toEqual([
    "the change edits data/a.csv",
    "the change updates a library, which may be stricter about arguments",
    "the change reports an error that base hid",
    undefined,
  ]);
});
