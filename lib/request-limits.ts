import { type IncomingMessage, maxHeaderSize, type ServerResponse, STATUS_CODES } from "node:http";
import type { Server } from "node:net";
import type { Duplex } from "node:stream";
import { formatBytes } from "./bytes.ts";
import { formatDuration } from "./duration.ts";

export const maxHeadersMs = 60_000;

/** How long a request may take to arrive, with its body. The reply may take any time. */
export const maxRequestMs = { webhook: 30_000, usual: 5 * 60_000, upload: 60 * 60_000 };

/** Ends requests that are too slow or whose headers are too large. Node's own refusals say nothing of why. */
export function limitRequests<S extends Server>(server: S, requestMs = maxRequestMs.usual): S {
  const headersMs = Math.min(maxHeadersMs, requestMs);
  Object.assign(server, { headersTimeout: headersMs, requestTimeout: requestMs });
  const refusals: Record<string, [number, string]> = {
    HPE_HEADER_OVERFLOW: [431, `The address and the headers may have ${formatBytes(maxHeaderSize)}.`],
    ERR_HTTP_REQUEST_TIMEOUT: [
      408,
      `The headers may take ${formatDuration(headersMs)} to arrive, and the whole request ${formatDuration(requestMs)}.`,
    ],
  };
  const replies = new WeakMap<Duplex, ServerResponse>();
  server.on("request", (request: IncomingMessage, reply: ServerResponse) => replies.set(request.socket, reply));
  server.on("clientError", ({ code = "" }: NodeJS.ErrnoException, socket: Duplex) => {
    const [status, text] = refusals[code] ?? [400, "This is not an HTTP request."];
    const reply = replies.get(socket);
    const isMidReply = reply?.headersSent && !reply.writableFinished;
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
    if (socket.writable && !isMidReply) socket.write(`${head}\r\nContent-Length: ${text.length}\r\n\r\n${text}`);
    socket.destroy();
  });
  return server;
}
