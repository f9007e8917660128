import { posix } from "node:path";
import { parse } from "yaml";
import { decodeText } from "../../../crds/yaml-file.ts";
import { parseJson } from "../../../lib/json.ts";
import { messageOf } from "../../../lib/text.ts";
import type { Source } from "../source.ts";

const maxReadBytes = 32 * 1024 * 1024;

/** The files that mocks name, each from the first of the commits that has it. Every error is for the user. */
export class MockFiles {
  readonly #sources: Source[];
  #bytesLeft = maxReadBytes;

  constructor(sources: Source[]) {
    this.#sources = sources;
  }

  async bytes(path: string): Promise<Buffer> {
    for (const source of this.#sources) {
      const file = await source.file(posix.normalize(path));
      if (!file) continue;
      this.#bytesLeft -= file.size;
      if (this.#bytesLeft < 0) throw new Error("the files that mocks name are larger than the limit of 32 MiB");
      return file.read();
    }
    throw new Error(`the project has no file ${path}`);
  }

  /** JSON or YAML. */
  async data(path: string): Promise<unknown> {
    const text = decodeText(await this.bytes(path));
    try {
      return parseJson(text) ?? parse(text, { logLevel: "error", merge: true, uniqueKeys: false });
    } catch (error) {
      throw new Error(`${path} is neither JSON nor YAML: ${messageOf(error).split(":\n")[0]}`);
    }
  }

  /** The paths of all files in a folder and below it. */
  async under(folder: string): Promise<string[]> {
    const prefix = posix.join(folder, "/").replace(/^\.\/$/, "");
    for (const source of this.#sources) {
      const paths = [...(await source.blobIds()).keys()].filter((path) => path.startsWith(prefix));
      if (paths.length > 0) return paths;
    }
    return [];
  }
}
