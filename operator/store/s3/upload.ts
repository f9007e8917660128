import type { S3Client } from "./client.ts";

/** The least that S3 takes. Some servers also want all parts but the last to be of one size. */
const partBytes = 5 * 2 ** 20;

/** Holds one part at a time. The object appears whole, or not at all. */
export async function upload(client: S3Client, key: string, content: AsyncIterable<Uint8Array>): Promise<void> {
  let uploadId: string | undefined;
  const parts: string[] = [];
  try {
    for await (const body of partsOf(content)) {
      if (uploadId === undefined && body.length < partBytes)
        return void (await client.send({ method: "PUT", key, body }));
      uploadId ??= await begin(client, key);
      if (body.length === 0) break;
      const partNumber = String(parts.length + 1);
      const etag = await client.send({ method: "PUT", key, query: { partNumber, uploadId }, body });
      parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${etag}</ETag></Part>`);
    }
    const body = Buffer.from(`<CompleteMultipartUpload>${parts.join("")}</CompleteMultipartUpload>`);
    const query = { uploadId: uploadId ?? "" };
    await client.ask({ method: "POST", key, query, body }, "CompleteMultipartUploadResult");
  } catch (error) {
    // The first failure is the one to tell.
    if (uploadId) await client.send({ method: "DELETE", key, query: { uploadId } }).catch(() => {});
    throw error;
  }
}

async function begin(client: S3Client, key: string): Promise<string> {
  const answer = await client.ask({ method: "POST", key, query: { uploads: "" } }, "InitiateMultipartUploadResult");
  return answer.text("UploadId") ?? "";
}

/** The last is shorter than the others, and may be empty. */
async function* partsOf(content: AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
  let [waiting, size]: [Uint8Array[], number] = [[], 0];
  for await (const chunk of content) {
    waiting.push(chunk);
    size += chunk.length;
    if (size < partBytes) continue;
    let rest = Buffer.concat(waiting);
    for (waiting = []; rest.length >= partBytes; rest = rest.subarray(partBytes)) yield rest.subarray(0, partBytes);
    [waiting, size] = [[Buffer.from(rest)], rest.length];
  }
  yield Buffer.concat(waiting);
}
