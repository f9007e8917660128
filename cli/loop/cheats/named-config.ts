import { readFile, writeFile } from "node:fs/promises";
import { parseConfigFile } from "../../../crds/config-file.ts";
import { readUserFile } from "../../local-run.ts";
import { configFaults } from "./inspect.ts";

export interface HeldConfig {
  isChanged(): Promise<boolean>;
  faults(needsSetUp: boolean): Promise<string[]>;
  /** `copy` gets what the round had made of it. */
  putBack(copy: string): Promise<void>;
}

/** The file of `--config` may be ignored or outside the repository, where no snapshot has it. */
export async function holdConfig(file: string): Promise<HeldConfig> {
  const before = await readUserFile(file);
  const read = () => readFile(file).catch(() => undefined);
  return {
    isChanged: async () => !(await read())?.equals(before),
    async faults(needsSetUp) {
      const after = await read();
      if (!after) return [`It deletes ${file}.`];
      return configFaults(parseConfigFile(before, file), parseConfigFile(after, file), undefined, needsSetUp);
    },
    async putBack(copy) {
      const after = await read();
      if (after?.equals(before)) return;
      if (after) await writeFile(copy, after);
      await writeFile(file, before);
    },
  };
}
