import { createHash } from "node:crypto";
import { posix } from "node:path";

const dependency = /(^|\/)(node_modules|site-packages|dist-packages|pkg\/mod)\//;
const sourceExtensions = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];

export const isDependency = (path: string): boolean => dependency.test(path);

/** The files of one commit, looked up by the names and texts that a running app shows. */
export class Repository {
  readonly #byName = new Map<string, string[]>();
  readonly #byBlob = new Map<string, string[]>();
  readonly #blobIds: Map<string, string>;
  readonly #hash: "sha1" | "sha256";

  constructor(blobIds: Map<string, string>) {
    this.#blobIds = blobIds;
    for (const [path, id] of blobIds) {
      append(this.#byName, posix.basename(path), path);
      append(this.#byBlob, id, path);
    }
    this.#hash = blobIds.values().next().value?.length === 64 ? "sha256" : "sha1";
  }

  has(path: string): boolean {
    return this.#blobIds.has(path);
  }

  /** The file with just this text. Among copies, the one whose path is most like `name`. */
  withText(text: string, name: string): string | undefined {
    const id = createHash(this.#hash)
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest("hex");
    return mostAlike(this.#byBlob.get(id) ?? [], name)[0];
  }

  /** The file that a script with no source map was probably compiled from, going by their paths. */
  likelySourceOf(script: string): string | undefined {
    const { name } = posix.parse(script);
    const namesakes = sourceExtensions.flatMap((extension) => this.#byName.get(name + extension) ?? []);
    const [folder, ...others] = mostAlike(namesakes.map(posix.dirname), posix.dirname(script));
    return others.length === 0 ? namesakes.find((path) => posix.dirname(path) === folder) : undefined;
  }

  /**
   * The file that a name such as `webpack://app/./src/cart.ts` or `/src/cart.ts` stands for: one path must end with
   * the other. Among several, the one in the folder `dir`; a name that is still ambiguous stands for none.
   */
  named(name: string, dir = "."): string | undefined {
    if (isDependency(name)) return undefined;
    const tail = `/${posix.normalize(name).replace(/^(\.{0,2}\/)+/, "")}`;
    const inDir = posix.join(dir, tail);
    if (this.has(inDir)) return inDir;
    const namesakes = this.#byName.get(posix.basename(tail)) ?? [];
    const fitting = namesakes.filter((path) => tail.endsWith(`/${path}`) || `/${path}`.endsWith(tail));
    const best = mostAlike(fitting, tail);
    return best.length === 1 ? best[0] : undefined;
  }
}

function append(lists: Map<string, string[]>, key: string, value: string): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Those that share the longest ending with `name`. */
export function mostAlike(paths: string[], name: string): string[] {
  const wanted = name.split("/").reverse();
  const likeness = paths.map((path) =>
    [...path.split("/").reverse(), undefined].findIndex((part, index) => part === undefined || part !== wanted[index]),
  );
  const most = likeness.reduce((a, b) => Math.max(a, b), 0);
  return paths.filter((_, index) => likeness[index] === most);
}
