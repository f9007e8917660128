import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { z } from "zod";

export const faultKinds = [
  "crash",
  "hang",
  "5xx-valid-input",
  "5xx-odd-input",
  "race",
  "page-error",
  "logged-error",
  "no-effect",
  "missing-asset",
  "blank-page",
  "now-errors",
  "lost-data",
  "login-dropped",
  "leaked-secret",
  "outside-failure",
  "broken-test",
  "broken-build",
  "wrong-result",
] as const;

export const harmlessKinds = ["refactor", "feature", "intended", "removal", "dependency", "fix"] as const;

const editSchema = z.union([
  z.strictObject({ file: z.string(), find: z.string().min(1), replace: z.string() }),
  z.strictObject({ file: z.string(), content: z.string() }),
  z.strictObject({ file: z.string(), moveTo: z.string() }),
  z.strictObject({ file: z.string(), remove: z.literal(true) }),
]);
export type Edit = z.infer<typeof editSchema>;

const entrySchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9-]+$/),
  does: z.string(),
  edits: z.array(editSchema).min(1),
});

export const faultyChangeSchema = entrySchema.extend({ kind: z.enum(faultKinds) });

const changesSchema = z.strictObject({
  faulty: z.array(faultyChangeSchema),
  harmless: z.array(entrySchema.extend({ kind: z.enum(harmlessKinds) })),
});

export interface Change extends z.infer<typeof entrySchema> {
  app: string;
  kind: (typeof faultKinds)[number] | (typeof harmlessKinds)[number];
  isFaulty: boolean;
}

export const changesFile = "changes.yaml";
const corpusDir = fileURLToPath(new URL("../corpus", import.meta.url));

export const appDir = (app: string): string => join(corpusDir, app);
export const idOf = ({ app, name }: Change): string => `${app}/${name}`;

export async function loadCorpus(): Promise<Change[]> {
  const entries = await readdir(corpusDir, { withFileTypes: true });
  const apps = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return (await Promise.all(apps.sort().map(loadChanges))).flat();
}

async function loadChanges(app: string): Promise<Change[]> {
  const file = join(appDir(app), changesFile);
  const { data, error } = changesSchema.safeParse(parse(await readFile(file, "utf8")));
  if (error) throw new Error(`${file} is not valid:\n${z.prettifyError(error)}`);
  return [
    ...data.faulty.map((entry) => ({ ...entry, app, isFaulty: true })),
    ...data.harmless.map((entry) => ({ ...entry, app, isFaulty: false })),
  ];
}
