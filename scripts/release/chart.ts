import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import type { Release } from "./plan.ts";

/** Packages the chart with the release's image as its default. */
export async function packageChart(root: string, { version, image }: Release, outDir: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), "trialrun-chart-"));
  try {
    const chart = join(scratch, "trialrun");
    await cp(join(root, "charts/trialrun"), chart, { recursive: true });
    const localImage: string = parse(await readFile(join(chart, "values.yaml"), "utf8")).image.reference;
    for (const name of ["values.yaml", "files/defaults.json"]) {
      const path = join(chart, name);
      await writeFile(path, (await readFile(path, "utf8")).replaceAll(localImage, image));
    }
    await execa("helm", ["package", chart, "--destination", scratch]);
    await mkdir(outDir, { recursive: true });
    // Helm's own name for it is that of npm's tarball.
    await cp(join(scratch, `trialrun-${version}.tgz`), join(outDir, `trialrun-chart-${version}.tgz`));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
