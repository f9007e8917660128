export class TooLarge extends Error {}

export async function* upTo(maxBytes: number, content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let total = 0;
  for await (const chunk of content) {
    total += chunk.length;
    if (total > maxBytes) throw new TooLarge(`It is larger than the limit of ${maxBytes} bytes.`);
    yield chunk;
  }
}

/** Nothing once it passes `maxBytes`, and it stops reading there: a pipe or a reply does not tell its size. */
export async function readUpTo(content: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** For limits: in the largest unit that divides it, such as "64 MiB". */
export function formatBytes(bytes: number): string {
  const power = [3, 2, 1].find((one) => bytes > 0 && bytes % 1024 ** one === 0) ?? 0;
  return `${bytes / 1024 ** power} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}
