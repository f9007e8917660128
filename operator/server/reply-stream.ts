import { Readable } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Logger } from "../../lib/log.ts";
import { describeCall } from "./errors.ts";

/**
 * A reply's body from a source that may fail half-way. The failure is logged, and the connection is cut so that the
 * client sees it. Left to itself, the server would print a bare stack trace among the log's JSON lines.
 */
export function replyStream(c: Context, source: Readable | ReadableStream, log: Logger): ReadableStream {
  const reader = (source instanceof Readable ? Readable.toWeb(source) : source).getReader();
  const connection = (c.env as HttpBindings | undefined)?.outgoing;
  const call = describeCall(c);
  const pull = (controller: ReadableStreamDefaultController) =>
    reader.read().then(
      ({ done, value }) => (done ? controller.close() : controller.enqueue(value)),
      (err) => {
        log.warn({ ...call, err }, "A reply broke off");
        if (connection) connection.destroy();
        else controller.error(err);
      },
    );
  return new ReadableStream({ pull, cancel: (why) => reader.cancel(why) }, { highWaterMark: 0 });
}
