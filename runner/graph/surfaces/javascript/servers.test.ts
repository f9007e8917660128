import { expect, test } from "vitest";
import { graphOf } from "../../test-support.ts";

test("Express: mounts give the whole path, and middleware counts for what comes after it", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "app.js": `const express = require("express");
const { guard } = require("./guard");
const app = express();
app.get("/health", (request, response) => response.end());
app.use(guard);
app.use((request, response, next) => count(next));
function count() {}
app.use("/api", require("./api"));
app.use((error, request, response, next) => report(error));
function report() {}
app.get("env");`,
    "guard.js": "exports.guard = (request, response, next) => next();",
    "api.js": `const router = require("express").Router();
const table = [{ path: "/orders", routes: require("./orders") }, { path: "/users", routes: require("./users") }];
table.forEach((row) => router.use(row.path, row.routes));
module.exports = router;`,
    "orders.js": `const router = require("express").Router();
function show() {}
function cancel() {}
router.route("/:id").get(show).delete(cancel);
module.exports = router;`,
    "users.js": `const router = require("express").Router();
router.post("/", () => {});
module.exports = router;`,
    "app.test.js": `require("express")().get("/only-in-a-test", () => {});`,
  });

  expect(surfaces).toEqual(["DELETE /api/orders/:id", "GET /api/orders/:id", "GET /health", "POST /api/users"]);
  expect(surfacesLeadingTo("cancel")).toEqual(["DELETE /api/orders/:id"]);
  expect(surfacesLeadingTo("guard")).toEqual(["DELETE /api/orders/:id", "GET /api/orders/:id", "POST /api/users"]);
  expect(surfacesLeadingTo("count")).toEqual(surfacesLeadingTo("guard"));
  expect(surfacesLeadingTo("report")).toEqual(surfaces);
});

test.each([
  [
    "Koa",
    `import Router from "@koa/router";
const [api, notes] = [new Router(), new Router({ prefix: "/notes" })];
notes.put("/:id", () => save());
api.use("/api", notes.routes());`,
  ],
  [
    "Hono",
    `import { Hono } from "hono";
const notes = new Hono().put("/:id", () => save());
new Hono().basePath("/api").route("/notes", notes);`,
  ],
  [
    "Fastify",
    `import Fastify from "fastify";
async function notes(server) {
  server.route({ method: "PUT", url: "/:id", handler: () => save() });
}
Fastify().register(async (api) => { api.register(notes, { prefix: "/notes" }); }, { prefix: "/api" });`,
  ],
  [
    "node:http",
    `import { createServer } from "node:http";
createServer((request, response) => {
  if (request.method === "PUT" && request.url === "/api/notes/:id") return save();
  if (request.method === "GET" && request.url === "/") return response.end();
});`,
  ],
])("%s: a route under two prefixes", async (_, source) => {
  const { surfacesLeadingTo } = await graphOf({ "server.js": `${source}\nfunction save() {}` });

  expect(surfacesLeadingTo("save")).toEqual([expect.stringMatching(/^PUT \/api\/notes\/(:id|\{id\})$/)]);
});

test.each(["base[0]", "base[base.length - 1]", "base.at(-1)", "base.charAt(0)", "base.slice(-1)"])(
  "node:http: comparing %s with a slash is no route",
  async (character) => {
    const { surfaces } = await graphOf({
      "server.js": `const tidy = (base) => {
  if (${character} === "/") return base;
};
createServer((request, response) => {
  if (request.url.split("?")[0] === "/notes") return response.end();
});`,
    });

    expect(surfaces).toEqual(["GET /notes"]);
  },
);

test("node:http: the root is a route when the query is split off first", async () => {
  const { surfaces } = await graphOf({
    "server.js": `createServer((request, response) => {
  if (request.url.split("?")[0] === "/") return response.end();
});`,
  });

  expect(surfaces).toEqual(["GET /"]);
});

test("Fastify: autoloaded plugins have their folder's path, and see what another plugin decorates", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": { dependencies: { fastify: "5" } },
    "src/app.js": `import autoload from "@fastify/autoload";
export default async (app) => app.register(autoload, { dir: join(import.meta.dirname, "routes"), options: { prefix: "/v1" } });`,
    "src/plugins/tasks.js": `export default async (app) => app.decorate("tasks", { find() {}, remove() {} });`,
    "src/routes/hooks.js": `export default async (app) => app.addHook("onRequest", (request) => {
  if (request.url === "/v1/login") return;
});`,
    "src/routes/tasks/_id/index.js": `export default async (app) => {
  const { tasks } = app;
  app.get("/", () => tasks.find());
  app.delete("/", () => app.tasks.remove());
};`,
  });

  expect(surfaces).toEqual(["DELETE /v1/tasks/:id", "GET /v1/tasks/:id"]);
  expect(surfacesLeadingTo("find")).toEqual(["GET /v1/tasks/:id"]);
  expect(surfacesLeadingTo("remove")).toEqual(["DELETE /v1/tasks/:id"]);
});

test("Nest: controllers, with the app's prefix, versions, guards and injected services", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "main.ts": `const app = await NestFactory.create(AppModule);
app.setGlobalPrefix("api");
app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });`,
    "cats.ts": `export class Cats { find(id: string) {} }
export class Admins { canActivate() {} }`,
    "controller.ts": `import { Admins, Cats } from "./cats";
@Controller("cats")
export class CatsController {
  constructor(private readonly cats: Cats) {}
  @Get(":id")
  show(@Param("id") id: string) { return this.cats.find(id); }
  @Version("2")
  @UseGuards(Admins)
  @Post()
  create() {}
}`,
  });

  expect(surfaces).toEqual(["GET /api/v1/cats/:id", "POST /api/v2/cats"]);
  expect(surfacesLeadingTo("Cats.find")).toEqual(["GET /api/v1/cats/:id"]);
  expect(surfacesLeadingTo("canActivate")).toEqual(["POST /api/v2/cats"]);
});

test("a request leads to the route of the service that its address names, through a wrapper too", async () => {
  const server = `require("express")().get("/prices/:item", () => price());\nfunction price() {}`;
  const service = (name, env = {}) => ({ name, dir: name, commands: {}, env });
  const { callers } = await graphOf(
    {
      "prices/server.js": server,
      "archive/server.js": server,
      "shop/client.js": `const get = (path) => fetch(process.env.PRICES + path);
const quote = (item) => get(\`/prices/\${item}?fresh\`);
const update = () => fetch(\`\${process.env.PRICES}/prices/1\`, { method: "POST" });
const compare = () => fetch("https://rival.example.com/prices/1");`,
    },
    [service("prices"), service("archive"), service("shop", { PRICES: "http://prices:4100" })],
  );

  expect(callers("prices/server.js:1")).toEqual(["quote"]);
  expect(callers("archive/server.js:1")).toEqual([]);
});
