import { expect, test } from "vitest";
import { ledgerApp } from "../support/ledger-app.ts";
import { cli, createProject, serverSource } from "../support/project.ts";

const timeouts = { watch: "0", explore: "0", shrink: "0" };
const outcomesOf = ({ ran }) => ran.workflows.map(({ name, head, base }) => `${name}: ${head}, ${base}`);

test("presets serve builds, jobs and seeds by name, and each workflow starts from the seeded data", async () => {
  const postgres = "psql postgres://shop:any@db/shop -XAtq -c";
  const mariadb = "mariadb -hsql -uapp -p\\'it app -Ne";
  const redis = "redis-cli -h cache -a secret --no-auth-warning";
  const steps = [
    { run: `${postgres} "insert into t values (3); select sum(n) from t"`, expect: { stdout: "6" } },
    { run: `${mariadb} "insert into t values (3); select sum(n) from t"`, expect: { stdout: "5" } },
    { run: `${redis} incr n`, expect: { stdout: "8" } },
    { run: "cat started", service: "worker", expect: { stdout: "7" } },
  ];
  const services = {
    web: { build: `${postgres} "create table t as select 1 n"`, start: false, needs: ["db", "worker"] },
    worker: {
      start: `sleep 0.3; test -s started || ${redis} get n > started; sleep 600`,
      ready: { run: "test -s started" },
      needs: ["prepare"],
    },
    prepare: { job: `${postgres} "insert into t values (2)" && ${redis} incrby n 7` },
    db: { preset: "postgres", env: { POSTGRES_USER: "shop" } },
    sql: { preset: "mariadb", env: { MYSQL_PASSWORD: "'it" }, seed: 'mariadb -e "create table t select 2 n"' },
    cache: { preset: "redis", env: { REDIS_PASSWORD: "secret" } },
  };
  const workflows = ["first", "second"].map((name) => ({ name, steps }));
  const project = await createProject({ "trialrun.yaml": { services, timeouts, workflows } }, { "a.txt": "a" });
  const { report } = await project.run();
  expect(outcomesOf(report), report.summary).toEqual(["first: passed, passed", "second: passed, passed"]);
});

test("a preset that only head has, and that cannot start, is not blamed on the change", async () => {
  const config = { services: { web: { start: "node server.js" } }, timeouts };
  const services = { ...config.services, db: { preset: "postgres", env: { POSTGRES_USER: "pg_reserved" } } };
  const project = await createProject(
    { "server.js": serverSource({}), "trialrun.yaml": config },
    { "trialrun.yaml": { ...config, services } },
  );
  expect((await project.run()).report).toMatchObject({
    reason: "PresetFailed",
    summary: expect.stringContaining("pg_reserved"),
  });
});

test("a migration that fails only on existing rows is caught, and its replay passes once it is mended", async () => {
  const migration = "alter table entries add total int not null; alter table entries alter total set default 0";
  const project = await createProject(ledgerApp, { "migrations/2.sql": migration });
  const { report, out } = await project.run();
  expect(outcomesOf(report), report.summary).toEqual([
    "an entry is kept: passed, passed",
    "an entry is kept, and then an upgrade: failed, passed",
  ]);
  expect(report.findings).toMatchObject([
    {
      blocking: true,
      title: expect.stringContaining("On existing data, the web service does not migrate"),
      log: expect.stringContaining("contains null values"),
      replays: { head: { failed: 5 }, base: { failed: 0 } },
    },
  ]);

  const replay = () => cli(["replay", `${out}/${report.findings[0].reproduction}`, project.dir]);
  expect(await replay()).toMatchObject({ exitCode: 1 });
  await project.write({ "migrations/2.sql": "alter table entries add total int not null default 0" });
  expect(await replay()).toMatchObject({ exitCode: 0 });
});

test.for([
  ["loses", "({})", "Failed"],
  ["keeps", "({ ...data, version: 2 })", "Passed"],
])("a migration that %s what an app wrote to a file", async ([, migrated, verdict]) => {
  const read = 'JSON.parse(fs.readFileSync("data.json"))';
  const migrator = (result) => `const fs = require("node:fs");
    const data = fs.existsSync("data.json") ? ${read} : {};
    fs.writeFileSync("data.json", JSON.stringify(${result}));`;
  const steps = [{ request: "POST /" }, { visit: "/" }, { expect: { text: "Note: kept" } }];
  // Head renames a function of a script that the browser may keep, and its page would throw with base's.
  const server = (name) =>
    serverSource({
      "POST /": `fs.writeFileSync("data.json", '{"note": "kept"}'); json({})`,
      "GET /": `html('<body><script src="app.js"></script><script>${name}("' + ${read}.note + '")</script>')`,
      "GET /app.js": `response.writeHead(200, { "content-type": "text/javascript", "cache-control": "max-age=600" })
        .end('const ${name} = (note) => document.body.append("Note: " + note)')`,
    });
  const base = {
    "migrate.js": migrator("data"),
    "server.js": server("show"),
    "trialrun.yaml": {
      services: { web: { migrate: "node migrate.js", start: "node server.js" } },
      timeouts: { ...timeouts, step: "4s" },
      workflows: [{ name: "a note", steps }],
    },
  };
  const project = await createProject(base, { "migrate.js": migrator(migrated), "server.js": server("display") });
  const { report } = await project.run();
  expect(report.verdict, report.summary).toBe(verdict);
  expect(report.ran.workflows.map(({ head }) => head)).toEqual(["passed", verdict.toLowerCase()]);
});
