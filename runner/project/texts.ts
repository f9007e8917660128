import { type GitOptions, git, gitBytes } from "./git.ts";

const maxFileBytes = 512 * 1024;
const maxTotalBytes = 32 * 1024 * 1024;
const maxFiles = 5000;

const notWrittenByHand =
  /(^|\/)(node_modules|vendor|\.yarn|\.venv|__pycache__)\/|[.-]lock(\.json|\.yaml)?$|(^|\/)go\.sum$|\.min\.\w+$|\.(map|png|jpe?g|gif|ico|webp|woff2?|ttf|eot|pdf|zip|gz|mp[34]|wasm|mo)$/;

export const isWrittenByHand = (path: string): boolean => !notWrittenByHand.test(path);

/** In a project that is too large to read whole, the files nearest its root come first. */
export async function readTexts(tree: string, options: GitOptions): Promise<Map<string, string>> {
  const listing = await git(["ls-tree", "-r", "-z", "--long", tree], options);
  const depthOf = (path: string) => path.split("/").length;
  let total = 0;
  const files = [...listing.matchAll(/100\d+ blob (\w+) +(\d+)\t([^\0]+)\0/g)]
    .map(([, id = "", size, path = ""]) => ({ id, size: Number(size), path }))
    .filter(({ size, path }) => size <= maxFileBytes && !notWrittenByHand.test(path))
    .sort((a, b) => depthOf(a.path) - depthOf(b.path))
    .slice(0, maxFiles)
    .filter(({ size }) => {
      total += size;
      return total <= maxTotalBytes;
    });

  const batch = await gitBytes(["cat-file", "--batch"], options, files.map(({ id }) => `${id}\n`).join(""));
  const texts = new Map<string, string>();
  let offset = 0;
  for (const { path, size } of files) {
    const start = batch.indexOf("\n", offset) + 1;
    const bytes = batch.subarray(start, start + size);
    offset = start + size + 1;
    if (isUtf16(bytes) || !bytes.includes(0)) texts.set(path, decodeText(bytes));
  }
  return texts;
}

/** As PowerShell writes it. */
const isUtf16 = (bytes: Buffer) => bytes[0] === 0xff && bytes[1] === 0xfe;

export const decodeText = (bytes: Buffer): string =>
  new TextDecoder(isUtf16(bytes) ? "utf-16le" : "utf-8").decode(bytes).replaceAll("\r\n", "\n");
