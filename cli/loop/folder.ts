import { cp, mkdir, readdir, realpath, rm } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { makeFolderInside, removeLink, writeInside } from "../../lib/inside.ts";
import { evidenceFolder } from "../../runner/evidence/sink.ts";
import { OutputFolder, reportFiles } from "../output-folder.ts";
import type { LoopResult } from "./result.ts";

const resultFile = "loop.json";
const numbered = /^(run|cluster|round)-\d$/;
const ofRun: string[] = [...Object.values(reportFiles), evidenceFolder];

/** A folder for each run and each round. At the end, the last report is also where `trialrun run` would put it. */
export class LoopFolder {
  readonly dir: string;
  /** Its path in the working tree, with a slash at its end, if it is inside. */
  readonly inTree: string | undefined;

  readonly #isNamed: boolean;

  private constructor({ dir, isNamed }: OutputFolder, inTree: string | undefined) {
    this.#isNamed = isNamed;
    this.dir = dir;
    this.inTree = inTree;
  }

  static async open(named: string | undefined, top: string): Promise<LoopFolder> {
    const out = new OutputFolder(named);
    await out.check();
    await mkdir(out.dir, { recursive: true, mode: 0o700 });
    const path = relative(await realpath(top), await realpath(out.dir));
    const isInside = path !== ".." && !path.startsWith("../");
    const names = await readdir(out.dir);
    const isOwn = (name: string) => [...ofRun, resultFile, ".gitignore"].includes(name) || numbered.test(name);
    if (isInside && !names.every(isOwn)) {
      const cure = "Name a folder of its own, or one outside the repository.";
      throw new RunError("BadUsage", `--out ${named} holds other files, and all of it is kept out of commits. ${cure}`);
    }
    const stale = names.includes(resultFile) ? names.filter((name) => numbered.test(name)) : [];
    for (const name of stale) await rm(join(out.dir, name), { recursive: true });
    return new LoopFolder(out, isInside ? `${path}/` : undefined);
  }

  part(kind: "run" | "cluster" | "round", number: number): Promise<string> {
    return this.#make(`${kind}-${number}`);
  }

  /** `last` is the folder of the last report that counts. Without one, a temporary folder has nothing to keep. */
  async finish(result: LoopResult, last: string | undefined): Promise<void> {
    if (!last && !this.#isNamed) return rm(this.dir, { recursive: true, force: true });
    await this.#make(".");
    // A link in the way is replaced, but `dir` itself may be one.
    const filter = (_: string, to: string) => to === this.dir || removeLink(to).then(() => true);
    if (last) await cp(await this.#make(basename(last)), this.dir, { recursive: true, filter });
    await writeInside(this.dir, resultFile, `${JSON.stringify(result, null, 2)}\n`);
  }

  /** It also tells git to leave all of the output alone. The command may have cleaned either away. */
  async #make(name: string): Promise<string> {
    await mkdir(this.dir, { recursive: true });
    const dir = await makeFolderInside(this.dir, name);
    if (this.inTree) await writeInside(this.dir, ".gitignore", "*\n");
    return dir;
  }
}
