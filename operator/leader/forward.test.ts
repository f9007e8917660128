import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { dial, listen } from "../../lib/sockets.ts";
import { createForwarder } from "./forward.ts";

const host = "127.0.0.1";

async function start(server) {
  const listening = await listen(server, { host, port: 0 });
  onTestFinished(listening.close);
  return listening;
}

/** It answers only once the caller has sent all. */
const startLeader = (name: string) =>
  start(
    createServer({ allowHalfOpen: true }, (socket) => {
      let heard = "";
      socket.on("data", (chunk) => (heard += chunk)).on("end", () => socket.end(`${name} heard ${heard}`));
    }),
  );

const ask = async (port: number) => text((await dial({ host, port, allowHalfOpen: true })).end("hello"));

test("each connection goes to whoever leads then, and is answered after the caller has closed its half", async () => {
  const [first, second] = await Promise.all([startLeader("first"), startLeader("second")]);
  let leader = first;
  const { port } = await start(createForwarder(() => ({ host, port: leader.port })));
  expect(await ask(port)).toBe("first heard hello");
  leader = second;
  expect(await ask(port)).toBe("second heard hello");
});

test("a connection waits while nobody leads and while the last leader is dead, and loses nothing", async () => {
  const [dead, next] = await Promise.all([startLeader("dead"), startLeader("next")]);
  await dead.close();
  const leader = vi
    .fn(() => ({ host, port: next.port }))
    .mockReturnValueOnce({ host: undefined, port: next.port })
    .mockReturnValueOnce({ host, port: dead.port });
  const { port } = await start(createForwarder(leader));
  expect(await ask(port)).toBe("next heard hello");
});

test("a leader that dies ends the connections to it, so that callers try again", async () => {
  const leader = await start(createServer((socket) => socket.on("data", () => socket.resetAndDestroy())));
  const { port } = await start(createForwarder(() => ({ host, port: leader.port })));
  const client = await dial({ host, port });
  client.write("hello");
  expect(await text(client)).toBe("");
});
