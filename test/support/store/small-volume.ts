import { once } from "node:events";
import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { isOutOfSpace } from "../../../lib/files.ts";
import { temporaryFolder } from "../project.ts";

/** A real file system of this size. It is mounted in a child's own namespace, so it needs no root and ends with the test. */
export async function smallVolume(bytes: number) {
  const point = await temporaryFolder();
  const mounts = ["--dev-bind", "/", "/", "--size", String(bytes), "--tmpfs", point];
  const holder = execa("bwrap", [...mounts, "--die-with-parent", "sh", "-c", "echo $$; exec cat"], { reject: false });
  onTestFinished(async () => {
    holder.stdin.end();
    await holder;
  });
  const [pid] = await Promise.race([
    once(holder.stdout, "data"),
    holder.then(({ stderr }) => Promise.reject(new Error(`bubblewrap made no tmpfs: ${stderr}`))),
  ]);
  const dir = `/proc/${Number(String(pid))}/root${point}`;
  const filler = join(dir, "filler");
  return {
    dir,
    /** To the last byte, as something that the operator has no say over would. */
    fill: () =>
      appendFile(filler, Buffer.alloc(bytes + 1)).catch((error) => isOutOfSpace(error) || Promise.reject(error)),
    unfill: () => rm(filler),
  };
}
