import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { canDial, listen } from "../../lib/sockets.ts";
import { Checkout } from "../project/checkout.ts";
import type { ServiceSpec } from "../project/services.ts";
import { startSupervisor } from "../supervisor/test-support.ts";
import { instrument } from "./instrument.ts";
import { type Ran, Reach } from "./reach.ts";

/** One of this project's own development tools, for an example to be built with. */
export const tool = (name: string): string =>
  fileURLToPath(new URL(`../../node_modules/.bin/${name}`, import.meta.url));

export const linesOf = (ran: Ran): string[] => ran.map(({ file, line }) => `${file}:${line}`);

/** Puts a repository's working tree under a supervisor, to be measured against main. It stands for both sides. */
export async function measure({ dir }: { dir: string }, commands: ServiceSpec["commands"] = {}) {
  const { root, supervisor, folders, run } = await startSupervisor();
  const sources = await (await Checkout.open(dir, root, new AbortController().signal)).sources(undefined, "main", []);
  await supervisor.uploadSource(sources.head.tarball());
  if (commands.build) expect(await run(commands.build)).toMatchObject({ exit: { code: 0 } });

  const { port, close } = await listen(createServer(), { host: "127.0.0.1", port: 0 });
  await close();
  const env = { ...(await instrument(supervisor)), PORT: String(port) };
  if (commands.start) {
    await supervisor.spawn({ command: commands.start, dir: ".", env });
    await expect.poll(() => canDial({ host: "127.0.0.1", port }), { timeout: 60_000 }).toBe(true);
  }

  const spec = { name: "web", isMain: true, dir: ".", commands, listens: true, defaultPort: 3000, env: {} };
  const side = { services: [{ supervisor, spec, publicPort: port, connect: () => supervisor.tunnel(port) }] };
  const reach = await Reach.create(sources, { head: side, base: side });
  const meter = reach.meter("head");
  onTestFinished(() => meter.close());
  const url = `http://127.0.0.1:${port}`;
  return {
    reach,
    meter,
    supervisor,
    folders,
    url,
    run: (command: string) => run(command, env),
    runUnmeasured: run,
    get: async (path: string) => (await fetch(url + path)).text(),
  };
}
