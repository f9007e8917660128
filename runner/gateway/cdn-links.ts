import { cdnHosts, readCdnUrl } from "./cdn-urls.ts";
import type { CdnLink } from "./protocol.ts";

const maxLinks = 500;
const maxTagLength = 1000;
const link = new RegExp(`//(?:${cdnHosts.join("|").replaceAll(".", "\\.")})/[\\w@/.^~*+%=?&-]{1,300}`, "g");
const integrityHash = /\bsha(?:256|384|512)-[\w+/]{40,90}={0,2}/g;

/** The CDN files that these texts name, each with the integrity hashes that stand beside it. */
export function findCdnLinks(texts: Iterable<string>): CdnLink[] {
  const links = new Map<string, Set<string>>();
  for (const text of texts) {
    for (const { 0: address, index } of text.matchAll(link)) {
      const url = new URL(`https:${address}`);
      if (links.size >= maxLinks || !readCdnUrl(url)) continue;
      const key = linkOf(url);
      const hashes = links.get(key) ?? new Set();
      for (const hash of tagAround(text, index).match(integrityHash) ?? []) if (hashes.size < 10) hashes.add(hash);
      links.set(key, hashes);
    }
  }
  return [...links].map(([url, hashes]) => ({ url, hashes: [...hashes] }));
}

/** The same for every way to write one file's address. */
export const linkOf = ({ host, pathname }: URL): string => `https://${host}${pathname}`;

function tagAround(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - maxTagLength), index);
  const [after] = text.slice(index, index + maxTagLength).split(">", 1);
  return `${before.slice(before.lastIndexOf("<") + 1)}${after}`;
}
