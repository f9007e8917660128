import { posix } from "node:path";
import { z } from "zod";
import type { ServiceSpec } from "./services.ts";
import type { Source } from "./source.ts";

const npmCi = /^npm ci( --[\w-]+(=[\w,-]+)?)*( \|\| npm install --legacy-peer-deps)?$/;
const lifecycle = /^((pre|post)?(install|prepare|dependencies)|prepublish)$/;
const inputs = ["package.json", "package-lock.json", ".npmrc"];
/** With any of these, npm installs something else, or builds. */
const spoilers = ["npm-shrinkwrap.json", "binding.gyp", "node_modules"];
const maxBytes = 32 * 2 ** 20;

const manifestSchema = z.object({
  workspaces: z.never().optional(),
  scripts: z
    .record(
      z.string().refine((name) => !lifecycle.test(name)),
      z.unknown(),
    )
    .optional(),
});

const lockedPackageSchema = z
  .object({
    link: z.never().optional(),
    resolved: z.url({ protocol: /^https?$/ }).optional(),
    hasInstallScript: z.boolean().optional(),
    os: z.array(z.string()).optional(),
  })
  // Most lockfiles have one for macOS alone, which no side installs.
  .refine(({ hasInstallScript, os }) => !hasInstallScript || os?.join() === "darwin");

const lockfileSchema = z.object({ packages: z.record(z.string(), lockedPackageSchema) });

/**
 * The ids of the only files that a service's install reads, where that is sure: `npm ci` of published packages, with no
 * script that could look at the source. Two commits that agree in these get the same `node_modules`.
 */
export async function plainInstallInputs(source: Source, spec: ServiceSpec): Promise<string[] | undefined> {
  if (!npmCi.test(spec.commands.install ?? "") || spec.container || spec.env.NODE_OPTIONS) return undefined;
  const at = (name: string) => posix.join(spec.dir, name);
  const others = await Promise.all([...spoilers.map(at), ...manifestsAbove(spec.dir)].map((path) => source.idOf(path)));
  if (others.some(Boolean)) return undefined;
  const [manifest, lockfile, settings] = await Promise.all(inputs.map((name) => source.file(at(name))));
  if (!manifest || !lockfile || manifest.size + lockfile.size > maxBytes) return undefined;
  const isPlain = fits(manifestSchema, await manifest.read()) && fits(lockfileSchema, await lockfile.read());
  return isPlain ? [manifest.id, lockfile.id, settings?.id ?? ""] : undefined;
}

/** Any of them may make the folder a workspace. */
function manifestsAbove(dir: string): string[] {
  const parts = posix
    .normalize(dir)
    .split("/")
    .filter((part) => part !== "." && part !== "");
  return parts.map((_, depth) => posix.join(...parts.slice(0, depth), "package.json"));
}

function fits(schema: z.ZodType, json: Buffer): boolean {
  try {
    return schema.safeParse(JSON.parse(json.toString())).success;
  } catch {
    return false;
  }
}
