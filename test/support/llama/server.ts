import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { listen } from "../../../lib/sockets.ts";
import { waitUntil } from "../../cluster/harness/wait.ts";
import { installModel, installServer } from "./install.ts";

const host = "127.0.0.1";
const template = fileURLToPath(new URL("chat-with-tools.jinja", import.meta.url));

/** A real llama.cpp server with the small model. Both are installed on first use. */
export async function startLlama() {
  const [program, model] = await Promise.all([installServer(), installModel()]);
  const free = await listen(createServer(), { host, port: 0 });
  await free.close();
  const args = [
    ...["--model", model, "--chat-template-file", template, "--host", host, "--port", String(free.port)],
    // Conversations take turns, so each has the whole context.
    ...["--parallel", "1"],
    // Threads wait for each other by spinning, which is very slow on a machine that has other work.
    ...["--threads", "1"],
    ...["--seed", "1", "--offline"],
  ];
  const server = execa(program, args, { reject: false });
  const origin = `http://${host}:${free.port}`;
  await waitUntil("llama.cpp has loaded the model", async () => {
    if (server.exitCode !== null || server.signalCode) throw new Error((await server).message);
    return (await fetch(`${origin}/health`).catch(() => undefined))?.ok ?? false;
  });

  async function ask(request) {
    const response = await fetch(`${origin}/v1/chat/completions`, { method: "POST", body: JSON.stringify(request) });
    return { status: response.status, reply: await response.json() };
  }

  async function close() {
    server.kill();
    await server;
  }
  return { ask, close };
}
