import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Checkout } from "../../runner/project/checkout.ts";
import { temporaryFolder } from "./project.ts";

const settings = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];

export async function gitIn(cwd, ...args) {
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return (await execa("git", [...settings.flatMap((one) => ["-c", one]), ...args], { cwd, env })).stdout;
}

/** By a file: address, since git ignores depth and filters for a path. */
export async function cloneOf(dir, ...flags) {
  const clone = join(await temporaryFolder(), "clone");
  await gitIn(dir, "clone", "--quiet", ...flags, `file://${dir}`, clone);
  return clone;
}

export const openCheckout = async (dir) => Checkout.open(dir, await temporaryFolder(), new AbortController().signal);

/** The files of a source, each with its text. */
export const filesOf = async (source) => Object.fromEntries(await source.texts());

/** Every file of a checkout, those in .git too, with a digest of its content. */
export async function stateOf(dir) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Promise.all(
    paths.sort().map(
      async (path) =>
        `${path} ${createHash("sha256")
          .update(await readFile(path))
          .digest("hex")}`,
    ),
  );
}
