import type { Duplex } from "node:stream";

/** Over a stream, each DNS message follows its length in two bytes. */
export function frameDns(message: Buffer): Buffer {
  const length = Buffer.alloc(2);
  length.writeUInt16BE(message.length);
  return Buffer.concat([length, message]);
}

export function onDnsMessages(stream: Duplex, handle: (message: Buffer) => void): void {
  let pending = Buffer.alloc(0);
  stream.on("data", (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 2 && pending.length >= 2 + pending.readUInt16BE()) {
      const end = 2 + pending.readUInt16BE();
      handle(pending.subarray(2, end));
      pending = pending.subarray(end);
    }
  });
}
