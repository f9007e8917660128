import { once } from "node:events";
import { createServer } from "node:net";
import { accessRoutes } from "../../crds/access-api.ts";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { previewSchema } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseDuration } from "../../lib/duration.ts";
import { type Listening, listen, splice } from "../../lib/sockets.ts";
import { startBrowserProxy } from "../../runner/session/browser/proxy.ts";
import { withCluster } from "./follow.ts";
import { type ClusterOptions, Kubectl } from "./kubectl.ts";

/** Puts a kept head's ports on this machine's loopback, until Ctrl-C. */
export function openCommand(name: string, options: ClusterOptions): Promise<number> {
  return withCluster(new Kubectl(options), async ({ kubectl, link, signal }) => {
    const run = await kubectl.getRun(name);
    const { accessUrl, previewUrl } = run.status;
    const reply = accessUrl ? await link.fetch(accessUrl + accessRoutes.preview) : undefined;
    if (!reply?.ok) throw new RunError("BadUsage", `The head of ${run.metadata.name} is not up. ${whyNotUp(run)}`);
    const connect = (host: string, port: number) =>
      link.stream(`${accessUrl}${accessRoutes.tunnel}?${new URLSearchParams({ target: `${host}:${port}` })}`);

    const proxy = await startBrowserProxy({ connect });
    const listeners: Listening[] = [proxy];
    for (const { service, port } of previewSchema.parse(await reply.json())) {
      const server = () =>
        createServer({ noDelay: true }, async (socket) => {
          const upstream = await connect("localhost", port).catch(() => undefined);
          if (upstream && !socket.destroyed) return splice(socket, upstream);
          for (const end of [socket, upstream]) end?.destroy();
        });
      const on = (port: number) => listen(server(), { host: "127.0.0.1", port });
      const listener = await on(port).catch(() => on(0));
      listeners.push(listener);
      const moved = listener.port === port ? "" : `  (port ${port} cannot be had here, so links to it will not work)`;
      console.log(`${service.padEnd(12)} ${listeners.length === 2 ? "http://" : ""}localhost:${listener.port}${moved}`);
    }
    if (previewUrl) console.log(`\nTo share: ${previewUrl}`);
    console.log(
      "\nFor a login provider or another mocked host, start a browser that sees only head's network:\n" +
        `  chromium --user-data-dir="$(mktemp -d)" --proxy-server=socks5://127.0.0.1:${proxy.port} --proxy-bypass-list='<-loopback>' --ignore-certificate-errors\n\n` +
        "Press Ctrl-C to close.",
    );
    if (!signal.aborted) await once(signal, "abort");
    await Promise.all(listeners.map((listener) => listener.close()));
    return 0;
  });
}

function whyNotUp({ spec, status }: PullRequestRun): string {
  const keepMs = parseDuration(spec.keepFor);
  if (keepMs === 0) return "Set spec.keepFor before the run ends.";
  if (!status.completionTime) return "It opens once the run has a verdict. trialrun logs waits for that.";
  if (Date.parse(status.completionTime) + keepMs <= Date.now()) return `Its ${spec.keepFor} of spec.keepFor are over.`;
  return "It did not start, or has no server.";
}
