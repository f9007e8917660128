import { mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../../lib/text.ts";
import { failure, type Outcome, ok, warning } from "../check.ts";

const gibibyte = 2 ** 30;

export async function withTemporaryFolder<T>(use: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-doctor-"));
  return use(dir).finally(() => rm(dir, { recursive: true, force: true }));
}

export const temporaryFolder = (): Promise<Outcome> =>
  withTemporaryFolder((dir) => statfs(dir)).then(
    ({ bavail, bsize }) => roomIn(tmpdir(), bavail * bsize),
    (error) => failure(`${tmpdir()} cannot be written to: ${messageOf(error)}`, "Set TMPDIR to a folder that can."),
  );

export function roomIn(folder: string, freeBytes: number): Outcome {
  const seen = `${(freeBytes / gibibyte).toFixed(1)} GiB free in ${folder}`;
  const cure = "Each side is a copy of the project with its dependencies. Make room, or set TMPDIR to a larger disk.";
  if (freeBytes >= 2 * gibibyte) return ok(seen);
  return (freeBytes >= gibibyte / 4 ? warning : failure)(`Only ${seen}.`, cure);
}
