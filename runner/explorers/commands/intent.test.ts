import { createPatch } from "diff";
import { expect, test } from "vitest";
import { Change } from "../change.ts";
import { parseHelp } from "./help.ts";
import { intentToRefuse } from "./intent.ts";

const help = "Usage: tool [options]\n  --width <n>  Columns";
const command = { args: ["--width", "2"] };

/** Why head might mean to refuse a command that base took. `edits` gives each file's text before and after. */
function intentOf(edits, { stderr = "bad width", headHelp = help, headExamples = [command], isPromised = false } = {}) {
  const diff = Object.entries(edits).map(([path, [before, after]]) => createPatch(path, `${before}\n`, `${after}\n`));
  const subject = {
    program: { name: "tool" },
    ground: { change: new Change(diff.join("")) },
    topics: [{ path: [], base: parseHelp(help, "tool", []), head: parseHelp(headHelp, "tool", []) }],
    pages: { base: [[command]], head: [headExamples] },
  };
  return intentToRefuse(
    subject,
    { command, base: { stdout: "ok", stderr: "" }, head: { stdout: "", stderr } },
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
