import { expect, test } from "vitest";
import { Change } from "./change.ts";
import { changesSchema, migrates, upgradeObstacle, upgradesOf } from "./upgrade.ts";

const adding = (path, line = "x") => new Change(`--- a/${path}\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`);
const database = { name: "db", preset: "postgres", env: {} };

test.for([
  ["app/migrations/0002_total.py", "x", true],
  ["prisma/schema.prisma", "x", true],
  ["store.js", "ALTER TABLE notes", true],
  ["test/migrations/2.sql", "x", false],
  ["server.js", "x", false],
])("a change to %s with %s is one to the schema: %s", ([path, line, expected]) => {
  expect(changesSchema(adding(path, line))).toBe(expected);
});

test.for([
  ["node migrate.js", "declared", true],
  ["python3 manage.py migrate --noinput", "detected", true],
  ["npm run seed || true", "detected", false],
  ["npx prisma db push", "declared", false],
  ["python3 manage.py makemigrations; python3 manage.py migrate", "detected", false],
])("%s, when %s, is how a release keeps its data: %s", ([migrate, origin, expected]) => {
  expect(migrates([{ commands: { migrate } }], origin === "declared" ? { web: { migrate } } : {})).toBe(expected);
});

test("base's data has no place on a head that drops its service or changes its database", () => {
  const obstacleOn = (...head) => upgradeObstacle({ base: [database], head });
  expect(obstacleOn(database, { name: "cache", preset: "redis" })).toBeUndefined();
  expect(obstacleOn()).toBe("head has no service db");
  for (const change of [{ image: "postgres:18" }, { env: { PGDATABASE: "shop" } }])
    expect(obstacleOn({ ...database, ...change })).toBe("head has another database as db");
});

test("after the upgrade, only what was read since the last write is still expected", () => {
  const steps = [
    { visit: "/login" },
    { request: "GET /count", expect: { text: "0" } },
    { click: "Add" },
    { expect: { text: "Added" } },
    { visit: "/list" },
    { expect: { text: "1 item" } },
  ];
  const endings = upgradesOf({ name: "add", steps, loginLength: 1 }).map((one) => one.steps.slice(steps.length));
  expect(endings).toEqual([
    [{ upgrade: true }, { visit: "/list" }, { expect: { text: "1 item" } }, { request: "GET /count" }],
    [{ upgrade: true }, { request: "GET /count" }, { visit: "/list" }],
  ]);
});
