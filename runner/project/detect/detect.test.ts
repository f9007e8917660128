import { expect, test } from "vitest";
import { parseConfigFile } from "../../../crds/config-file.ts";
import { servicesIn } from "../services.ts";
import { nextGuess } from "./guesses.ts";
import { type Files, fenced, folderOf, listening, specOf } from "./test-support.ts";
import { versionMisfit } from "./toolchain.ts";
import { writtenConfig } from "./written.ts";

const goMain = (body: string) => `package main\nfunc main() { ${body} }`;
const node = {
  "package.json": { dependencies: { express: "4" }, scripts: { build: "tsc", start: "node a.js", dev: "tsx a.ts" } },
  "package-lock.json": "",
  ".env.example": "JWT_SECRET=\nPAY_API_KEY=\nLIMIT=10\nDEBUG=true",
};
const projects: Record<string, [Files, object]> = {
  node: [node, { commands: { start: "node a.js" }, decoys: ["PAY_API_KEY"] }],
  go: [
    { "go.mod": "module a.example/shop/v2", "main.go": goMain(""), "cmd/api/main.go": goMain("http.ListenAndServe()") },
    { commands: { start: "api" }, programs: { shop: "shop" }, image: "golang:1-bookworm" },
  ],
  oldGo: [
    { "main.go": `import "a.example/me/tool/parse"\n${goMain("")}`, "parse/parse.go": "" },
    { commands: { install: "go mod init a.example/me/tool && go mod tidy -e" }, programs: { tool: "tool" } },
  ],
  static: [{ "public/index.html": "" }, { commands: { start: 'node "$TRIALRUN_FILE_SERVER" public' } }],
  procfile: [
    { Procfile: "release: perl db.pl\nweb: perl app.pl $PORT" },
    { commands: { migrate: "perl db.pl", start: "perl app.pl $PORT" } },
  ],
  subfolder: [
    {
      "docs/index.html": "",
      "examples/a/server.js": listening,
      "backend/server.js": listening,
      "backend/package.json": {},
    },
    { dir: "backend", commands: { start: "node server.js" } },
  ],
  shell: [
    { "bin/guard": "#!/usr/bin/env bash", "make-version": "#!/bin/sh", "docs/index.html": "" },
    { listens: false, programs: { guard: "bash bin/guard" } },
  ],
  sample: [
    { "tool.js": "process.argv", "README.md": fenced("node tool.js a"), "config.example.json": "" },
    { commands: { install: "cp ./config.example.json ./config.json" }, programs: { "tool.js": "node tool.js" } },
  ],
  nothing: [{ "notes.txt": "" }, { listens: false, guessed: { stack: "unknown" } }],
};

test.for(Object.entries(projects))("%s is detected, and init writes the same down", ([, [files, expected]]) => {
  const detected = specOf(files);
  expect(detected).toMatchObject(expected);
  const { config, problems } = parseConfigFile(Buffer.from(writtenConfig(folderOf(files))), "a.yaml");
  expect(problems).toBeUndefined();
  expect({ ...specOf(files, config), decoys: config?.decoys ?? [] }).toEqual({ ...detected, guessed: undefined });
});

test("a front end that calls the server on localhost is a second service, in init's file too", () => {
  const root = folderOf({
    "package.json": { scripts: { dev: "concurrently 'npm run dev --prefix server' 'cd client && vite '" } },
    "server/package.json": { dependencies: { express: "4" }, scripts: { start: "node a.js" } },
    "client/package.json": { devDependencies: { vite: "7" }, scripts: { dev: "vite" } },
    "client/vite.config.js": 'proxy: { "/api": "http://localhost:4000" }',
  });
  const detected = servicesIn({}, root);
  expect(detected).toMatchObject([
    { name: "web", dir: "server", defaultPort: 4000 },
    { name: "ui", dir: "client", defaultPort: 5173, listens: true },
  ]);
  const { config = {} } = parseConfigFile(Buffer.from(writtenConfig(root)), "a.yaml");
  expect(servicesIn(config, root)).toEqual(detected.map((spec) => ({ ...spec, guessed: undefined })));
});

test("declared keys win, and false switches one off", () => {
  const spec = specOf(node, { services: { web: { build: false, env: { LIMIT: "1", PAY_API_KEY: "k" } } } });
  expect(Object.keys(spec.commands)).toEqual(["install", "start"]);
  expect(spec).toMatchObject({ env: { LIMIT: "1", DEBUG: "true" }, decoys: [] });
});

test("a service that names its start gets only what package.json spells out", () => {
  const { commands, env, guessed } = specOf(node, { services: { web: { start: "./run" } } });
  expect({ commands, env, guessed }).toEqual({
    commands: { install: "npm ci", build: "npm run build", start: "./run" },
    env: {},
  });
});

test("other starts are tried, and a server is given up only when it acts like a command", () => {
  const crash = { stage: "start", what: "exited with code 1 before it was ready", log: "TypeError" } as const;
  const second = nextGuess(specOf(node), crash);
  expect(second?.commands.start).toBe("tsx a.ts");
  expect(second && nextGuess(second, crash)).toBeUndefined();
  expect(second && nextGuess(second, { ...crash, log: "Usage: a FILE" })).toMatchObject({ listens: false });
  expect(nextGuess(specOf(node), { ...crash, stage: "install" })).toBeUndefined();
});

test("a variable that the app asks for gets a value, once", () => {
  const failure = { stage: "start", what: "exited with code 1", log: "Variable NOTES_DIR must be set" } as const;
  const second = nextGuess(specOf(node), failure);
  expect(second).toMatchObject({ env: { NOTES_DIR: "." }, commands: { start: "node a.js" } });
  expect(second && nextGuess(second, failure)?.commands.start).toBe("tsx a.ts");
});

test("a version that does not fit is named", () => {
  const toolchain = { runtime: "node", wanted: { value: ">=22", from: "package.json" } } as const;
  expect(versionMisfit(toolchain, "v20.1.0\n")).toMatch(/^package.json asks for node >=22, but it ran on 20.1.0/);
  expect(versionMisfit(toolchain, "v24.0.0\n")).toBeUndefined();
});

test("a folder for data that git ignores is made once the app misses it", () => {
  const spec = specOf({ ...node, ".gitignore": "node_modules\n/data/\nuploads/*\n", "uploads/.keep": "" });
  const failure = { stage: "start", what: "exited with code 1", log: "SQLITE_CANTOPEN" } as const;
  const second = nextGuess(spec, failure);
  expect(second?.commands.start).toBe("mkdir -p data && node a.js");
  expect(second && nextGuess(second, failure)?.commands.start).toBe("tsx a.ts");
});

test.for([
  ["cli.js", "console.log(1)", true],
  ["cli.js", 'require("./dist/main.js")', false],
  ["dist/cli.js", "", false],
] as const)("the program %s with %j does without a build that fails: %s", ([bin, text, isDropped]) => {
  const spec = specOf({ "package.json": { bin, scripts: { build: "pkg ." } }, "cli.js": text });
  expect(nextGuess(spec, { stage: "build", what: "exited with code 1", log: "" }) !== undefined).toBe(isDropped);
});
