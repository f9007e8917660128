import { listBlobs, readBlobs } from "./blobs.ts";
import type { GitOptions } from "./git.ts";
import type { Source } from "./source.ts";

const maxFileBytes = 512 * 1024;
const maxTotalBytes = 32 * 1024 * 1024;
const maxFiles = 5000;

const notWrittenByHand =
  /(^|\/)(node_modules|vendor|\.yarn|\.venv|__pycache__)\/|[.-]lock(\.json|\.yaml)?$|(^|\/)go\.sum$|\.min\.\w+$|\.(map|png|jpe?g|gif|ico|webp|woff2?|ttf|eot|pdf|zip|gz|mp[34]|wasm|mo)$/;

export const isWrittenByHand = (path: string): boolean => !notWrittenByHand.test(path);

/** In a project that is too large to read whole, the files nearest its root come first. */
export async function readTexts(tree: string, options: GitOptions): Promise<Map<string, string>> {
  let total = 0;
  const files = (await listBlobs(tree, options))
    .filter(({ size, path }) => size <= maxFileBytes && !notWrittenByHand.test(path))
    .slice(0, maxFiles)
    .filter(({ size }) => {
      total += size;
      return total <= maxTotalBytes;
    });

  const texts = new Map<string, string>();
  for await (const [{ path }, bytes] of readBlobs(files, options)) {
    if (isText(bytes)) texts.set(path, decodeText(bytes));
  }
  return texts;
}

export async function textAt(source: Source, path: string): Promise<string | undefined> {
  const text = (await source.texts()).get(path);
  // In a large project, the texts are only a part of it.
  if (text !== undefined || /^(\/|\.\.(\/|$))|\0/.test(path)) return text;
  const file = await source.file(path);
  const bytes = file && file.size <= 512 * 1024 ? await file.read() : undefined;
  return bytes?.includes(0) ? undefined : bytes?.toString().replaceAll("\r\n", "\n");
}

export const isText = (bytes: Buffer): boolean => isUtf16(bytes) || !bytes.includes(0);

/** As PowerShell writes it. */
const isUtf16 = (bytes: Buffer) => bytes[0] === 0xff && bytes[1] === 0xfe;

export const decodeText = (bytes: Buffer): string =>
  new TextDecoder(isUtf16(bytes) ? "utf-16le" : "utf-8").decode(bytes).replaceAll("\r\n", "\n");
