import { serverSource } from "./project.ts";

/** Through psql, so that the app needs no driver. */
const client = `
const { execFileSync } = require("node:child_process");
const sql = (text) => execFileSync("psql", [process.env.DATABASE_URL, "-XAtq", "-vON_ERROR_STOP=1", "-c", text]).toString().trim();`;

const migrator = `${client}
const fs = require("node:fs");
// psql has said what is wrong.
process.on("uncaughtException", () => process.exit(1));
sql("create table if not exists applied (name text)");
for (const name of fs.readdirSync("migrations")) {
  if (sql("select name from applied").includes(name)) continue;
  sql(fs.readFileSync("migrations/" + name) + "; insert into applied values ('" + name + "')");
}`;

/** An app on Postgres with migrations, and one workflow that writes a row and reads it. */
export const ledgerApp = {
  "migrate.js": migrator,
  "migrations/1.sql": "create table entries (id uuid default gen_random_uuid(), memo text)",
  "server.js": serverSource(
    {
      "POST /entries": `json({ id: sql("insert into entries (memo) values ('tea') returning id") }, 201)`,
      "GET /entry": `json({ memo: sql("select memo from entries where id = '" + url.searchParams.get("id") + "'") })`,
    },
    client,
  ),
  "trialrun.yaml": {
    services: {
      web: { migrate: "node migrate.js", start: "node server.js", env: { DATABASE_URL: "postgres://app:app@db/app" } },
      db: { preset: "postgres" },
    },
    timeouts: { watch: "0", explore: "0", shrink: "0" },
    workflows: [
      {
        name: "an entry is kept",
        steps: [
          { request: "POST /entries", save: { entry: "json.id" } },
          { request: "GET /entry?id=${entry}", expect: { json: { memo: "tea" } } },
        ],
      },
    ],
  },
};
