import { versionCommands, versionMisfit } from "../../project/detect/toolchain.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Service } from "../../side/service.ts";
import type { Side } from "../../side/side.ts";
import { textOf } from "../../supervisor/client.ts";

const maxLeftOut = 10;
const lookedFor =
  "package.json, Python and Go projects, a Procfile, index.html and scripts, at the root and two folders down";

/** What a reader should know of a side that was set up by detection. */
export async function detectionNotes(side: Side): Promise<string[]> {
  const leftOut = side.services.flatMap(({ spec }) => spec.guessed?.leftOut ?? []).slice(-maxLeftOut);
  const added = side.services.flatMap(({ spec }) => spec.guessed?.added ?? []);
  return [
    ...(await versionMisfits(side)),
    ...(added.length > 0 ? [`The app asked for ${added.join(", ")}, and got made-up values.`] : []),
    ...leftOut.map((text) => `Left out: ${text}`),
  ];
}

export const versionMisfits = async (side: Side): Promise<string[]> =>
  (await Promise.all(side.services.map(misfitOf))).filter((text) => text !== undefined);

async function misfitOf({ spec, supervisor }: Service): Promise<string | undefined> {
  const toolchain = spec.guessed?.toolchain;
  if (!toolchain) return undefined;
  const { output } = await supervisor.run(
    { command: versionCommands[toolchain.runtime], dir: spec.dir, env: {} },
    10_000,
  );
  return versionMisfit(toolchain, textOf(output, "stdout"));
}

/** For the summary of a run that started nothing: what was tried, and which key to set. Empty when nothing was guessed. */
export function detectionAdvice(specs: ServiceSpec[]): string {
  const { name, guessed, commands, programs = {} } = specs.find(({ isMain }) => isMain) ?? {};
  if (!guessed) return "";
  const cure = `Run trialrun init, and set services.${name}.start in trialrun.yaml.`;
  if (guessed.stack === "unknown") return `Detection looked for ${lookedFor}. ${cure}`;
  const names = Object.keys(programs).join(", ");
  if (!commands?.start && names) return `Detection found no server, but ${names}: write a workflow with a run: step.`;
  if (!commands?.start) return `Detection found a project (${guessed.stack}) with no server and no program. ${cure}`;
  const others = guessed.starts
    .slice(1)
    .map(({ value }) => `"${value}"`)
    .join(", ");
  return `The commands were detected (${guessed.stack})${others && `, with ${others} as other ways to start`}. ${cure}`;
}
