import { join } from "node:path";
import { exitCodes, RunError } from "../crds/verdict.ts";
import { printable } from "../lib/text.ts";
import { errorReport } from "../runner/engine/verdict/error-report.ts";
import { Checkout } from "../runner/project/checkout.ts";
import { detectProject, type Project } from "../runner/project/detect/detect.ts";
import { Folder } from "../runner/project/detect/folder.ts";
import { writtenConfig } from "../runner/project/detect/written.ts";
import { removeFolder } from "../runner/sandbox/local/cleanup.ts";
import { existingConfig, replaceFile } from "./config-on-disk.ts";
import { makeScratchFolder } from "./local-run.ts";
import { schemaIn, withSchemaLine } from "./schema/editor.ts";

export async function initCommand(dir: string, { force = false }: { force?: boolean }): Promise<number> {
  try {
    const existing = await existingConfig(dir);
    if (existing && !force) throw new RunError("BadUsage", `${existing} exists already. Pass --force to replace it.`);
    const root = await filesIn(dir);
    const path = existing ?? join(dir, "trialrun.yaml");
    const [config, schema] = [writtenConfig(root), schemaIn(dir)];
    await replaceFile(path, schema ? withSchemaLine(config, schema) : config);
    console.log(printable(`Wrote ${path}. ${outcome(detectProject(root))}`));
    if (!schema) console.log("For completion in an editor, run trialrun schema --write there.");
    return 0;
  } catch (error) {
    console.error(printable(`Error: ${errorReport(error).summary}`));
    return exitCodes.Error;
  }
}

/** The files that a run would see: those of the working tree which git does not ignore. */
async function filesIn(dir: string): Promise<Folder> {
  const scratch = await makeScratchFolder();
  try {
    const checkout = await Checkout.open(dir, scratch, new AbortController().signal);
    return await Folder.of(await checkout.head(undefined, []));
  } finally {
    await removeFolder(scratch);
  }
}

function outcome({ stack, starts: [start], programs }: Project): string {
  const names = Object.keys(programs).join(", ");
  if (start) return `Detected ${stack}, started with: ${start.value}`;
  if (names) return `Detected a command-line project: ${names}.`;
  return "No server and no program was found. Set services.web.start or services.web.programs in it.";
}
