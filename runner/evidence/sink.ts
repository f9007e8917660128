import { unzipSync, zipSync } from "fflate";
import type { Redactor } from "../../lib/redact.ts";

export const evidenceFolder = "evidence";

/** Where a run's files go: a folder, or the operator. */
export interface EvidenceSink {
  put(path: string, content: Buffer): Promise<void>;
}

const maxUnpackedBytes = 100 * 1024 * 1024;

/** The one way out for files, so that none can skip redaction. Screenshots are masked when they are taken. */
export function redacting(sink: EvidenceSink, redactor: Redactor): EvidenceSink {
  // Latin-1 maps bytes to characters one to one, so what is not a secret stays byte for byte.
  const redactBytes = (bytes: Uint8Array) =>
    Buffer.from(redactor.redact(Buffer.from(bytes).toString("latin1")), "latin1");

  function redactArchive(archive: Buffer): Buffer {
    let room = maxUnpackedBytes;
    const fits = ({ originalSize }: { originalSize: number }) => {
      if (originalSize > room) return false;
      room -= originalSize;
      return true;
    };
    const entries = Object.entries(unzipSync(archive, { filter: fits }));
    return Buffer.from(
      zipSync(Object.fromEntries(entries.map(([name, bytes]) => [name, redactBytes(bytes)])), { level: 1 }),
    );
  }

  return {
    put: (path, content) =>
      sink.put(
        path,
        path.endsWith(".png") ? content : path.endsWith(".zip") ? redactArchive(content) : redactBytes(content),
      ),
  };
}
