import { type Detection, guess, inTurn, optional } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { dependenciesOf, type Manifest, runScript } from "./manifest.ts";

const from = "package.json";
const migrateScripts = ["db:setup", "db:init", "init-db", "initdb", "db:migrate", "migrate", "db:push"];
const seedScripts = ["db:seed", "seed"];

/** For a project that has no script for it. */
const schemaTools = [
  { tool: "drizzle-kit", migrate: "npx drizzle-kit push" },
  { tool: "prisma", migrate: "npx prisma db push", seed: "npx prisma db seed", seeds: /^prisma\/seed\./ },
  { tool: "knex", migrate: "npx knex migrate:latest", needs: /^knexfile\./ },
  { tool: "sequelize-cli", migrate: "npx sequelize-cli db:migrate", needs: /migrations\// },
];

/** Makes the tables, and fills them. */
export function dataCommand(folder: Folder, manifest: Manifest): Detection["migrate"] {
  const hasFile = (path?: RegExp) => path !== undefined && folder.own(path).length > 0;
  const scripted = (names: string[]) => names.filter((name) => manifest.scripts[name]).map(runScript)[0];
  const schema = schemaTools.find(
    ({ tool, needs }) => dependenciesOf(manifest).includes(tool) && (!needs || hasFile(needs)),
  );
  const seed = scripted(seedScripts) ?? (hasFile(schema?.seeds) && schema?.seed);
  // A seed that needs the server, or data that is there already, must not keep the app from starting.
  return inTurn(guess(scripted(migrateScripts) ?? schema?.migrate, from), optional(guess(seed, from)));
}
