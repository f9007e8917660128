import { expect, test } from "vitest";
import { type ServiceSpec, type Stage, servicesOnBoth } from "../services.ts";
import { nextGuessForHead } from "./guesses.ts";
import { type Files, fenced, folderOf, listening } from "./test-support.ts";

function sidesOf(files: Files, change: Files) {
  const roots = { base: folderOf(files), head: folderOf({ ...files, ...change }) };
  const { head, base } = servicesOnBoth({ head: {}, base: {} }, roots);
  return { head: head[0] as ServiceSpec, base: base[0] as ServiceSpec };
}

const afterHeadFails = ({ head, base }: ReturnType<typeof sidesOf>, stage: Stage, log = "") =>
  nextGuessForHead(head, base, { stage, what: "exited with code 1", log });

const withScripts = (scripts: object) => ({ "package.json": { scripts } });
const server = { ...withScripts({ start: "node a.js" }), "a.js": listening };
const tool = { "package.json": { name: "mock", bin: "bin.js" }, "bin.js": listening };
const readme = (json: string, command: string) => ({
  "README.md": `In \`db.json\`:\n${fenced(json)}${fenced(command)}`,
});

test("a start that the change adds is tried only when base's no longer works", () => {
  const sides = sidesOf(server, { Procfile: "web: pm2 start a.js" });
  expect(sides.head.commands.start).toBe("node a.js");
  expect(afterHeadFails(sides, "start")?.commands.start).toBe("pm2 start a.js");
});

test.for<[string, Files, Stage]>([
  ["the same start", { "b.js": listening }, "start"],
  ["a start script that the change edits", withScripts({ start: "node typo.js", dev: "node a.js" }), "start"],
  ["a server that no longer listens", { "a.js": "" }, "start"],
  ["an install", { "package.json": { scripts: { start: "node a.js" }, dependencies: { a: "1" } } }, "install"],
])("head answers for %s", ([, change, stage]) => {
  const sides = sidesOf(server, change);
  expect(sides.head.commands[stage]).toBeDefined();
  expect(afterHeadFails(sides, stage)).toBeUndefined();
});

test("a build is given up on head only where base has another, or none", () => {
  const built = withScripts({ start: "node a.js", build: "docker build ." });
  expect(afterHeadFails(sidesOf(server, built), "build")?.commands).toEqual({ start: "node a.js" });
  expect(afterHeadFails(sidesOf({ ...server, ...built }, {}), "build")).toBeUndefined();
});

test("a server that moved gets every guess", () => {
  const sides = sidesOf(
    { "requirements.txt": "fastapi", "main.py": "app = FastAPI()" },
    { "main.py": "", "api/main.py": "app = FastAPI()" },
  );
  expect(afterHeadFails(sides, "start")?.commands.start).toContain("--app-dir api");
});

test("a program that begins to listen is still tried without a server", () => {
  const sides = sidesOf({ ...tool, "bin.js": "" }, { "bin.js": listening, "README.md": "Logs in to a server" });
  expect(afterHeadFails(sides, "start")).toMatchObject({ listens: false });
});

test("base takes the development server when head can have no other", () => {
  const next = { "package.json": { dependencies: { next: "15" } } };
  const { head, base } = sidesOf(next, { "app/layout.tsx": 'import "next/font/google"' });
  expect([head.commands.start, base.commands.start]).toEqual(Array(2).fill('next dev --port "$PORT"'));
});

test("head keeps to the example and the sample of base's README", () => {
  const { head } = sidesOf({ ...tool, ...readme("[1]", "mock serve db.json") }, readme("[2]", "mock serve -q db.json"));
  expect(head.commands.start).toBe("node bin.js serve db.json");
  expect(head.commands.build).toMatch(/\[2\].*\[1\]/s);
});

test("an edit of the example file alone gives both sides the same values", () => {
  const { head, base } = sidesOf(
    { ...server, ".env.example": "LIMIT=100\nTHEME=dark" },
    { ".env.example": "LIMIT=4\nPORT=8080" },
  );
  for (const side of [head, base]) {
    expect(side).toMatchObject({ env: { LIMIT: "100", THEME: "dark", PORT: "8080" }, defaultPort: 8080 });
  }
});

test("a variable whose use changes has each side's value, and a new one is set only if it has no default", () => {
  const { head, base } = sidesOf(
    { ...server, ".env.example": "WAIT=5000", "b.js": "process.env.WAIT" },
    {
      ".env.example": "WAIT=5\nPREFIX=/app\nREGION=north",
      "b.js": 'process.env.WAIT * 1000; process.env.PREFIX || "/"; process.env.REGION',
    },
  );
  expect([base.env, head.env]).toEqual([{ WAIT: "5000" }, { WAIT: "5", REGION: "north" }]);
});

test("head gets a variable that it asks for only when the change documents it", () => {
  const log = "NOTES_DIR must be set";
  expect(afterHeadFails(sidesOf(server, { "README.md": "Set NOTES_DIR" }), "start", log)?.env).toEqual({
    NOTES_DIR: ".",
  });
  expect(afterHeadFails(sidesOf(server, {}), "start", log)).toBeUndefined();
});
