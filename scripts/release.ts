import { fileURLToPath } from "node:url";
import { messageOf } from "../lib/text.ts";
import { packageChart } from "./release/chart.ts";
import { planRelease } from "./release/plan.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const [tag = "", registry = "", outDir] = process.argv.slice(2);

try {
  if (!outDir) throw new Error("Usage: tsx scripts/release.ts TAG REGISTRY OUT_DIR");
  const release = await planRelease(root, tag, registry);
  await packageChart(root, release, outDir);
  // The format of a step's outputs in GitHub Actions.
  for (const [name, value] of Object.entries(release)) console.log(`${name}=${value}`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
