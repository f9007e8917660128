import { expect, test } from "vitest";
import type { Dismissed } from "../../crds/memory.ts";
import type { Rule } from "../../crds/rule.ts";
import { sampleFinding } from "../../report/test-support/samples.ts";
import { learned, said } from "../../test/support/memory.ts";
import { sourcesOf } from "../../test/support/sources.ts";
import { dismissalOfNote, mayStandFor, withDismissal } from "./dismissals.ts";
import { readNote, ruleNotes } from "./notes.ts";
import { rulesFor } from "./rules/ranking.ts";

const noLog = learned("Use `log.info` instead of `console.log`.");

async function placesOf(rules: Rule[], base: object, change: object) {
  const notes = await ruleNotes(
    { rules, dismissed: [], problems: [] },
    await sourcesOf({ "a.txt": "", ...base }, change),
  );
  return notes.map(({ location }) => `${location?.file}:${location?.line}`);
}

test("only a new use gets a note: not one that moved or was edited", async () => {
  const base = { "a.js": 'console.log("moves");\nb();\n', "b.js": 'console.log("port", 80);\n' };
  const change = {
    "a.js": "b();\n",
    "b.js": 'console.log(secret);\nconsole.log("port", 81);\n',
    "c.js": 'if (a)\n  console.log("moves");\n',
  };
  expect(await placesOf([noLog], base, change)).toEqual(["b.js:1"]);
});

test("tests, scripts, prose, generated code, an excused line and the replacement itself get none", async () => {
  const use = "console.log(a);\n";
  const change = {
    ...{ "a.test.js": use, "scripts/a.js": use, "README.md": use, "src/log.js": use },
    "api.js": `// @generated\n${use}`,
    "boot.js": `// eslint-disable-next-line no-console\n${use}`,
  };
  expect(await placesOf([noLog], {}, change)).toEqual([]);
  expect(await placesOf([learned("No `test.only`.")], {}, { "a.test.js": "test.only(a);\n" })).toEqual(["a.test.js:1"]);
});

test("a rule under a heading holds only where base keeps to it", async () => {
  const [rules, change] = [[learned("Server components: Never use `useState`.")], { "b.jsx": "useState(2);\n" }];
  expect(await placesOf(rules, {}, change)).toEqual(["b.jsx:1"]);
  expect(await placesOf(rules, { "a.jsx": "useState(1);\n" }, change)).toEqual([]);
});

test("notes are few, each rule is heard, and a rule that quiets wins", async () => {
  const change = Object.fromEntries([..."abcde"].map((name) => [`${name}.js`, "console.log(1);\nconsole.log(2);\n"]));
  const all = { ...change, "z.js": "eval(a);\n" };
  const noEval = learned("Never use `eval`.");
  expect(await placesOf([noLog, noEval], {}, all)).toEqual(["a.js:1", "z.js:1", "b.js:1"]);
  expect(await placesOf([noLog, noEval, learned("Do not flag console.log.", { quiets: true })], {}, all)).toEqual([
    "z.js:1",
  ]);
});

test("a note's id rests on its file, code and rule alone", () => {
  const idOf = (text: string, line: number, code: string, rule?: Rule) =>
    readNote(text, { file: "a.js", line }, code, rule).id;
  expect(idOf("One", 1, "a( 1 );")).toBe(idOf("Two", 9, "\ta(  1 );"));
  expect(new Set([idOf("", 1, "a();"), idOf("", 1, "b();"), idOf("", 1, "a();", noLog)]).size).toBe(3);
});

test("a reworded note is known nearby, and not far off or when it says something else", () => {
  const lines = ["} catch (error) {", "  return [];", ...Array(20).fill(""), "save();"];
  const dismissed: Dismissed = {
    ...{ id: "0", subject: "note", file: "a.js", code: lines[0], reason: "Meant", origin: said },
    text: "The error from the tax service is swallowed.",
  };
  const isKnown = (text: string, line: number) =>
    dismissalOfNote(readNote(text, { file: "a.js", line }, lines[line - 1] ?? ""), [dismissed], lines) !== undefined;
  expect(isKnown("This swallows errors of the tax service.", 2)).toBe(true);
  expect(isKnown("This swallows errors of the tax service.", 23)).toBe(false);
  expect(isKnown("Callers expect null, and get a list.", 2)).toBe(false);
});

test("a dismissal holds for the same code, and never for the weight of a grave failure", () => {
  const finding = sampleFinding({ kind: "page-error", code: "a.b();" });
  const entry: Dismissed = {
    id: finding.id,
    subject: "finding",
    text: "",
    reason: "Known",
    origin: said,
    code: "a.b();",
  };
  const dismissed = withDismissal(finding, [entry]);
  expect(dismissed).toMatchObject({ blocking: false, dismissed: { reason: "Known" } });
  expect(
    withDismissal(finding, [
      { ...entry, code: "c.d();" },
      { ...entry, file: "other.js" },
    ]),
  ).toEqual(finding);
  for (const kind of ["crash", "hang", "server-error", "leaked-decoy", "build-failure", "start-failure"] as const) {
    expect(withDismissal({ ...finding, kind }, [entry])).toMatchObject({
      blocking: true,
      dismissed: { reason: "Known" },
    });
    expect(mayStandFor(dismissed, { kind })).toBe(false);
  }
});

test("of many rules, readers get those in scope that bear on the diff", () => {
  const stated = (text: string, more = {}): Rule => ({
    ...learned(text, more),
    origin: { kind: "document", label: "" },
  });
  const filler = Array.from({ length: 200 }, (_, index) => stated(`Keep module ${index} tidy.`));
  const [refunds, elsewhere] = [
    stated("Refunds are idempotent."),
    stated("Refunds need a view.", { paths: ["web/**"] }),
  ];
  const chosen = rulesFor([...filler, refunds, elsewhere, noLog], ["api/pay.js"], "+ await issueRefund(order);", 100);
  expect(chosen).toEqual([noLog, refunds]);
});
