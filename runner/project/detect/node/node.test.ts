import { expect, test } from "vitest";
import { type Files, fenced, listening, specOf } from "../test-support.ts";

const app = (manifest: object, files: Files = {}) => specOf({ "package.json": manifest, ...files });
const express = { dependencies: { express: "4" } };

test.for<[string, object, Files, string | undefined]>([
  ["a plain script, without npm", { ...express, scripts: { start: "node src/a.js" } }, {}, "node src/a.js"],
  ["a script with a prelude", { ...express, scripts: { prestart: "tsc", start: "node a.js" } }, {}, "npm start"],
  ["nodemon, without watching", { ...express, scripts: { dev: "nodemon app.js" } }, {}, "node app.js"],
  [
    "nodemon with options",
    { ...express, scripts: { dev: "cross-env A=1 nodemon -L -e js,hbs src/a.js" } },
    {},
    "A=1 node src/a.js",
  ],
  ["nodemon alone", { ...express, main: "a.js", scripts: { dev: "nodemon" } }, {}, "node a.js"],
  [
    "Nuxt on a port",
    { dependencies: { nuxt: "3" }, scripts: { dev: "nuxi dev --port=4000" } },
    {},
    'nuxt preview --port "$PORT"',
  ],
  ["tsx, without watching", { ...express, scripts: { dev: "tsx watch src/a.ts" } }, {}, "tsx src/a.ts"],
  ["no script", {}, { "app.js": "http.createServer()", "index.js": listening }, "node index.js"],
  ["Next.js", { dependencies: { next: "15" }, scripts: { start: "next start" } }, {}, 'next start --port "$PORT"'],
  [
    "Next.js with fonts to download",
    { dependencies: { next: "15" }, scripts: { start: "next start" } },
    { "app/layout.tsx": 'import "next/font/google"' },
    'next dev --port "$PORT"',
  ],
  ["Vite", { devDependencies: { vite: "7" }, scripts: { dev: "vite --open" } }, {}, 'vite preview --port "$PORT"'],
  [
    "Vite that builds for another host",
    { devDependencies: { vite: "7" } },
    { "index.html": "", "vite.config.js": 'base: "https://a.example/"' },
    'vite --port "$PORT"',
  ],
  ["a library whose tests listen", { scripts: { dev: "tsc -w" } }, { "test/a.js": listening }, undefined],
])("the start of %s", ([, manifest, files, start]) => {
  expect(app(manifest, files).commands.start).toBe(start);
});

test("a schema tool makes the tables where no script does, and a seed may fail", () => {
  const manifest = { ...express, devDependencies: { "drizzle-kit": "1" }, scripts: { start: "node a.js", seed: "a" } };
  expect(app(manifest).commands.migrate).toBe("npx drizzle-kit push && (npm run seed || true)");
});

test("Prisma with SQLite gets a database, its tables and its seed", () => {
  const { commands, env } = app(
    { ...express, devDependencies: { prisma: "6" }, scripts: { start: "node a.js" } },
    { "prisma/schema.prisma": 'provider = "sqlite"\nurl = env("DATABASE_URL")', "prisma/seed.js": "" },
  );
  expect(commands.migrate).toBe("npx prisma db push && (npx prisma db seed || true)");
  expect(env).toEqual({ DATABASE_URL: "file:./trialrun.sqlite3" });
});

test("webpack 4 gets the hash that it needs", () => {
  expect(app({ devDependencies: { webpack: "^4.1.0" } }).env).toEqual({ NODE_OPTIONS: "--openssl-legacy-provider" });
  expect(app({ devDependencies: { webpack: "latest" } }).env).toEqual({});
});

test("a program that serves is started as it is shipped, not from its source", () => {
  const manifest = { bin: { mock: "lib/cli.js" }, scripts: { build: "babel", start: "babel-node src/cli" } };
  expect(app(manifest, { "src/cli.js": listening, "README.md": fenced("mock --port 4000") }).commands.start).toBe(
    "node lib/cli.js --port 4000",
  );
});

test("a server needs no package.json", () => {
  expect(specOf({ "server.js": listening, "public/index.html": "" }).commands).toEqual({ start: "node server.js" });
});

test("a start script that opens no port is a program", () => {
  const spec = app({ name: "count", scripts: { start: "node count.js" } }, { "count.js": "console.log(1)" });
  expect(spec).toMatchObject({ listens: false, programs: { count: "node count.js" } });
});

test.for<[Files, object, string]>([
  [{ "package-lock.json": "" }, {}, "npm ci || npm install"],
  [{ "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, {}, "pnpm@8"],
  [{ "package-lock.json": "" }, { packageManager: "pnpm@9.1.0+sha512.abc" }, "pnpm@9.1.0 "],
  [{ "yarn.lock": "# yarn lockfile v1" }, {}, "yarn@1"],
  [{ "yarn.lock": "__metadata:\n  version: 8" }, {}, "@yarnpkg/cli-dist@4"],
])("the package manager follows %j and %j", ([files, manifest, expected]) => {
  expect(app({ ...express, ...manifest }, files).commands.install).toContain(expected);
});

test.for<[Record<string, string>, object]>([
  [{ test: 'echo "Error: no test specified" && exit 1', lint: "prettier --write ." }, {}],
  [
    { test: "jest --watchAll", lint: "eslint --fix src" },
    { test: "jest", lint: "eslint src" },
  ],
  [{ test: "vitest", lint: "npm run fix", fix: "eslint . --fix && tsc" }, { test: "npm test" }],
  [{ test: "playwright test", "test:unit": "mocha" }, { test: "npm run test:unit" }],
])("checks never watch or rewrite: %j", ([scripts, checks]) => {
  expect(app({ scripts }).checks).toEqual(checks);
});

test("a workspace installs at its root and starts its app", () => {
  const spec = app(
    { workspaces: ["packages/*"] },
    {
      "packages/lib/package.json": { scripts: { build: "tsc" }, bin: { tool: "./cli.js" } },
      "packages/api/package.json": { ...express, scripts: { start: "node a.js" } },
    },
  );
  expect(spec).toMatchObject({
    dir: ".",
    commands: { build: "npm run build --workspaces --if-present", start: "cd packages/api && node a.js" },
    programs: { tool: "node packages/lib/cli.js" },
  });
});

test("a command that serves starts as its README shows, with the sample file", () => {
  const readme = `Create a \`db.json\`:\n\n${fenced('{"posts": []}')}\n${fenced("$ npx mock db.json")}\nOpen http://localhost:3000`;
  const spec = app({ name: "@acme/mock", bin: "./bin.js" }, { "bin.js": listening, "README.md": readme });
  expect(spec.programs).toEqual({ mock: "node bin.js" });
  expect(spec.commands).toEqual({ build: `printf %s '{"posts": []}\n' > db.json`, start: "node bin.js db.json" });
});

test.for([
  [">=18", undefined],
  ["^20.10", "node:20-bookworm"],
  ["nonsense", undefined],
])("engines %s gives the image %s", ([node, image]) => {
  expect(app({ engines: { node } }).image).toBe(image);
});
