import { expect, test } from "vitest";
import { codeLinesOf } from "./code-lines.ts";
import { scopeOf } from "./scope.ts";
import { usesOf } from "./uses.ts";

const uses = (piece: string, path: string, text: string, isLiteral = false) =>
  codeLinesOf(path, text).some(usesOf(piece, path, isLiteral));

test.each([
  ["console.log", "a.js", "if (a) console.log(b); // why"],
  ["console.*", "a.js", "console.warn(b);"],
  ["Date.now()", "a.js", 'const url = "http://a/" + Date.now();'],
  ["eval", "a.js", "const quote = /['\"]/; eval(a);"],
  ["moment", "a.ts", 'import day from "moment/min";'],
  ["requests", "a.py", "from requests import get"],
  ["any", "a.ts", "function a(b: any) {}"],
  ["var", "a.js", "var a = 1;"],
  ["print()", "a.py", "print(a)"],
  ["==", "a.js", "if (a == b) c();"],
  ["@ts-ignore", "a.ts", "// @ts-ignore"],
])("finds %s in %s: %s", (piece, path, text) => {
  expect(uses(piece, path, text)).toBe(true);
});

test.each([
  ["console.log", "a.js", "a(); // console.log(b)"],
  ["console.log", "a.js", "/*\nconsole.log(b)\n*/"],
  ["console.log", "a.js", 'warn("console.log is gone", `\nconsole.log(a)\n`);'],
  ["console.log", "a.js", "myconsole.logger(b);"],
  ["print", "a.py", 'def a():\n    """\n    print(a)\n    """\n    pprint(a)  # print(a)'],
  ["print", "a.js", "print();"],
  ["eval", "a.py", "model.eval()"],
  ["fetch", "a.js", "class A {\n  fetch(id) {\n    return cache.fetch(id);\n  }\n}"],
  ["moment", "a.js", "const moment = now();"],
  ["npm", "a.js", 'run("npm", npm);'],
  ["any", "a.py", "if any(a): pass"],
  ["any", "a.tsx", "<p>Pick: any colour</p>"],
  ["var", "a.go", "var a = 1"],
  ["var", "a.css", "a { color: var(--b); }"],
  ["==", "a.js", "if (a === b || c == null) d();"],
  ["@ts-ignore", "a.ts", "// This needed @ts-ignore once."],
])("does not take %s in %s: %s", (piece, path, text) => {
  expect(uses(piece, path, text)).toBe(false);
});

test("a literal text counts in a string too, and still not in a comment", () => {
  expect(uses("http://", "a.js", 'get("http://a");', true)).toBe(true);
  expect(uses("http://", "a.js", "get(a); // http://a", true)).toBe(false);
});

test.each([
  [["*.ts"], "src/a/b.ts", true],
  [["src/api"], "src/api/a.js", true],
  [["src/api"], "web/src/api/a.js", false],
  [["src/**", "!*.test.ts"], "src/a.test.ts", false],
  [["app/(shop)/[id]/**"], "app/(shop)/[id]/page.tsx", true],
  [["app/\\(shop\\)/\\[id\\]/**"], "app/(shop)/[id]/page.tsx", true],
  [["app/[[...slug]]/**"], "app/[[...slug]]/page.tsx", true],
  [["app/[...slug]"], "app/[...slug]/page.tsx", true],
  [["pages/[user-id].tsx"], "web/pages/[user-id].tsx", false],
  [["[user-id].tsx"], "pages/[user-id].tsx", true],
  [["src/[a-z].ts"], "src/b.ts", true],
])("the paths %j and the file %s", (paths, file, holds) => {
  expect(scopeOf({ paths })(file)).toBe(holds);
});

test.each([
  ["is too long", "a".repeat(70_000)],
  ["has too many stars", "*a".repeat(20)],
])("a glob that %s matches nothing, and costs its rule no other", (_, glob) => {
  const file = `src/${"a".repeat(200)}.ts`;
  expect([scopeOf({ paths: [glob] })(file), scopeOf({ paths: [glob, "src"] })(file)]).toEqual([false, true]);
});
