import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { parseAllDocuments } from "yaml";
import { cliPath } from "../../support/project.ts";
import { clusterEnv, helm } from "../harness/clients.ts";
import { chartDir, operatorNamespace, release } from "./installation.ts";

export const releasedChartDir = fileURLToPath(new URL("released-chart", import.meta.url));

/** The objects of the release `ci` in the namespace `tools`, by `Kind/name`. */
export async function renderObjects(values: object = {}, chart = chartDir) {
  const flags = Object.entries(values).map(([key, value]) => `--set-json=${key}=${JSON.stringify(value)}`);
  const objects = parseAllDocuments(await helm(["template", "ci", chart, "-n", "tools", ...flags]))
    .map((document) => document.toJS())
    .filter(Boolean);
  return Object.fromEntries(objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));
}

export const helmTest = () => helm(["test", release, "-n", operatorNamespace]);

/** `trialrun doctor --cluster`, with its checks by name. */
export async function doctor(args: string[] = [], env = {}) {
  const options = { env: { ...clusterEnv, ...env }, reject: false };
  const { exitCode, stdout } = await execa(
    process.execPath,
    [cliPath, "doctor", "--cluster", "--json", ...args],
    options,
  );
  const { verdict, checks } = JSON.parse(stdout);
  return { exitCode, verdict, checks: Object.fromEntries(checks.map((check) => [check.name, check])) };
}
