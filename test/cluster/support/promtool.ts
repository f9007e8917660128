import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { cacheDir } from "../harness/paths.ts";

/** From PATH, or else from Debian's package. That is only unpacked, since installing it would start a server. */
export async function findPromtool(): Promise<string> {
  const cwd = join(cacheDir, "prometheus");
  const path = (await which("promtool", { nothrow: true })) ?? join(cwd, "usr/bin/promtool");
  if (existsSync(path)) return path;
  await mkdir(cwd, { recursive: true });
  await execa("sh", ["-c", "apt-get download prometheus && dpkg-deb --extract prometheus_*.deb . && rm *.deb"], {
    cwd,
  });
  return path;
}
