import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { digestOf, newToken } from "../../lib/token.ts";
import { ControlClient } from "../net/control-client.ts";
import { SupervisorClient, textOf } from "./client.ts";
import { createSupervisor } from "./server.ts";

/** A real supervisor in a temporary folder, which ends with the test. */
export async function startSupervisor() {
  const root = await mkdtemp(join(tmpdir(), "test-"));
  const [token, socketPath] = [newToken(), join(root, "socket")];
  const { server, stop } = createSupervisor({ root, tmp: join(root, "tmp"), tokenDigest: digestOf(token) });
  const listening = await listen(server, { path: socketPath });
  onTestFinished(async () => {
    await stop();
    await listening.close();
    await rm(root, { recursive: true, force: true });
  });

  function clientWith(presented: string) {
    const control = new ControlClient("the supervisor", { socketPath }, presented, new AbortController().signal);
    onTestFinished(() => control.close());
    return new SupervisorClient(control);
  }
  const supervisor = clientWith(token);

  async function run(command: string, env: Record<string, string> = {}) {
    const { exit, output } = await supervisor.run({ command, dir: ".", env }, 60_000);
    return { exit, stdout: textOf(output, "stdout"), stderr: textOf(output, "stderr") };
  }
  return { root, supervisor, folders: await supervisor.folders(), run, clientWith };
}
