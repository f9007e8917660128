import { posix } from "node:path";
import { maxNesting, tooDeep } from "../../../crds/reading-limits.ts";
import { foreignYaml, YamlRefused } from "../../../crds/yaml-document.ts";
import { decodeText } from "../../../crds/yaml-file.ts";
import { formatBytes } from "../../../lib/bytes.ts";
import { nestsDeeperThan, parseJson } from "../../../lib/json.ts";
import { prefixOf } from "../../../lib/paths.ts";
import { messageOf } from "../../../lib/text.ts";
import type { Source } from "../source.ts";

export const maxMockFilesBytes = 32 * 1024 * 1024;

/** The files that mocks name, each from the first of the commits that has it. Every error is for the user. */
export class MockFiles {
  readonly #sources: Source[];
  #bytesLeft = maxMockFilesBytes;

  constructor(sources: Source[]) {
    this.#sources = sources;
  }

  async bytes(path: string): Promise<Buffer> {
    for (const source of this.#sources) {
      const file = await source.file(posix.normalize(path));
      if (!file) continue;
      this.#bytesLeft -= file.size;
      if (this.#bytesLeft < 0)
        throw new Error(`the files that mocks name are larger than the limit of ${formatBytes(maxMockFilesBytes)}`);
      return file.read();
    }
    throw new Error(`the project has no file ${path}`);
  }

  /** JSON or YAML. */
  async data(path: string): Promise<unknown> {
    const text = decodeText(await this.bytes(path));
    try {
      const data = parseJson(text) ?? foreignYaml(text);
      if (nestsDeeperThan(maxNesting, data)) throw new YamlRefused(tooDeep);
      return data;
    } catch (error) {
      if (error instanceof YamlRefused) throw new Error(`${path} ${error.message}`);
      throw new Error(`${path} is neither JSON nor YAML: ${messageOf(error).split(":\n")[0]}`);
    }
  }

  /** The paths of all files in a folder and below it. */
  async under(folder: string): Promise<string[]> {
    const prefix = prefixOf(folder);
    for (const source of this.#sources) {
      const paths = [...(await source.blobIds()).keys()].filter((path) => path.startsWith(prefix));
      if (paths.length > 0) return paths;
    }
    return [];
  }
}
