import semver from "semver";
import type { Toolchain } from "./detection.ts";

/** Release lines that have a stock image, the one to prefer first and the oldest last. */
const lines = {
  node: ["24", "22", "20", "18", "26", "16"],
  python: ["3.12", "3.13", "3.11", "3.14", "3.10", "3.9", "3.8"],
  go: ["1"],
};
const images = { node: "node", python: "python", go: "golang" };
const maxRangeLength = 100;

export const versionCommands = { node: "node --version", python: "python3 --version", go: "go version" };

const rangeOf = ({ wanted }: Toolchain) => semver.validRange(wanted?.value.slice(0, maxRangeLength) ?? "*") ?? "*";

/** The release lines that a project can run on, the one to prefer first. For one that is older than all, the oldest. */
export function fittingLines(toolchain: Toolchain): string[] {
  const known = lines[toolchain.runtime];
  const range = rangeOf(toolchain);
  const fitting = known.filter((line) => semver.intersects(line, range));
  const oldest = known.slice(-1);
  return fitting.length === 0 && !semver.intersects(`>=${oldest}`, range) ? oldest : fitting;
}

const stockImage = (runtime: Toolchain["runtime"], line?: string) => `${images[runtime]}:${line}-bookworm`;

/**
 * All that detection can choose from.
 * @internal For the test that holds the air gap's list of images to it.
 */
export const stockImages = (Object.keys(lines) as Toolchain["runtime"][]).flatMap((runtime) =>
  lines[runtime].map((line) => stockImage(runtime, line)),
);

/** Nothing where the cluster's own toolchain image, which is for Node, will do. */
export function imageFor(toolchain: Toolchain): string | undefined {
  const { runtime } = toolchain;
  const [preferred] = lines[runtime];
  const [line = preferred] = fittingLines(toolchain);
  return runtime === "node" && line === preferred ? undefined : stockImage(runtime, line);
}

/** A sentence, when the version that a side printed is not one that the project asks for. */
export function versionMisfit(toolchain: Toolchain, printed: string): string | undefined {
  const { runtime, wanted } = toolchain;
  const version = semver.coerce(/\d+\.\d+(\.\d+)?/.exec(printed)?.[0]);
  if (!version) return `The project needs ${runtime}, which is not on PATH.`;
  if (!wanted || semver.satisfies(version, rangeOf(toolchain))) return undefined;
  return `${wanted.from} asks for ${runtime} ${wanted.value.slice(0, maxRangeLength)}, but it ran on ${version}. Put a version that fits first on PATH.`;
}
