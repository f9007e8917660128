// Git's wire format for a list of refs. Each line is a packet, which starts with its own length in four hex digits.

const packet = (line: string) => `${(Buffer.byteLength(line) + 5).toString(16).padStart(4, "0")}${line}\n`;

export function packetLines(reply: Buffer): string[] {
  const lines: string[] = [];
  for (let at = 0; at < reply.length; ) {
    const size = reply.toString("latin1", at, at + 4);
    const length = Math.max(4, Number.parseInt(size, 16));
    if (!/^[\da-f]{4}$/i.test(size) || at + length > reply.length)
      throw new Error("The host's list of refs is not in git's format.");
    if (length > 4) lines.push(reply.toString("utf8", at + 4, at + length).replace(/\n$/, ""));
    at += length;
  }
  return lines;
}

/** Version 2's request for the refs that start with one of `prefixes`. */
export function listRefsRequest(prefixes: string[]): Buffer {
  const wishes = ["peel", ...prefixes.map((prefix) => `ref-prefix ${prefix}`)];
  return Buffer.from(`${packet("command=ls-refs")}0001${wishes.map(packet).join("")}0000`);
}

/** Of either version of the protocol. `NAME^{}` is the commit that an annotated tag points at. */
export function refsIn(lines: string[]): Map<string, string> {
  const shas = new Map<string, string>();
  for (const line of lines) {
    if (line.startsWith("ERR ")) throw new Error(`The host would not list its refs: ${line.slice(4)}`);
    const [, sha, name, peeled] = /^([a-f\d]{40,}) ([^ \0]+)(?:.* peeled:([a-f\d]+))?/.exec(line) ?? [];
    if (sha && name) shas.set(name, sha);
    if (peeled) shas.set(`${name}^{}`, peeled);
  }
  return shas;
}
