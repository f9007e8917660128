import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import type { IncomingHttpHeaders, IncomingMessage, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { runServer } from "verdaccio";

const examplesDir = fileURLToPath(new URL("../../examples", import.meta.url));
const cacheDir = fileURLToPath(new URL("../../.cache/registry", import.meta.url));

export interface RegistryRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
}

export interface Registry {
  /** Ends in a slash, like npm's own `registry` setting. */
  url: string;
  requests: RegistryRequest[];
  close(): Promise<void>;
}

export interface ListenOptions {
  host?: string;
  port?: number;
}

/** Serves every example's dependencies. It has no uplink, so any other package is a 404. */
export async function startRegistry(listen: ListenOptions = {}): Promise<Registry> {
  return serve(await warmRegistry(), listen);
}

/** Downloads every example's dependencies, once per set of lockfiles, and returns the folder that holds them. */
async function warmRegistry(): Promise<string> {
  const examples = (await readdir(examplesDir))
    .sort()
    .map((name) => join(examplesDir, name))
    .filter((example) => existsSync(join(example, "package-lock.json")));
  const lockfiles = await Promise.all(examples.map((example) => readFile(join(example, "package-lock.json"))));
  const storage = join(cacheDir, createHash("sha256").update(Buffer.concat(lockfiles)).digest("hex").slice(0, 16));
  if (existsSync(storage)) return storage;

  // The folder gets its name only once it is complete, so a second process never sees half of it.
  await mkdir(cacheDir, { recursive: true });
  const partial = await mkdtemp(`${storage}.partial-`);
  try {
    for (const example of examples) await fill(partial, example);
    await rename(partial, storage).catch((error) => {
      if (!existsSync(storage)) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return storage;
}

async function fill(storage: string, example: string): Promise<void> {
  const { stdout: uplink } = await execa("npm", ["config", "get", "registry"]);
  const registry = await serve(storage, {}, uplink);
  const project = await mkdtemp(join(tmpdir(), "trialrun-warm-"));
  try {
    for (const file of ["package.json", "package-lock.json"]) {
      await copyFile(join(example, file), join(project, file));
    }
    // An empty npm cache makes every download pass through the registry.
    const options = [`--registry=${registry.url}`, `--cache=${join(project, "cache")}`, "--include=dev"];
    await execa("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-update-notifier", ...options], { cwd: project });
  } finally {
    await registry.close();
    await rm(project, { recursive: true, force: true });
  }
}

async function serve(storage: string, listen: ListenOptions, uplink?: string): Promise<Registry> {
  const { host = "127.0.0.1", port = 0 } = listen;
  const server: Server = await runServer({
    self_path: join(dirname(storage), "config.yaml"),
    storage,
    uplinks: uplink ? { uplink: { url: uplink, timeout: "120s" } } : {},
    packages: { "**": { access: ["$all"], proxy: uplink ? ["uplink"] : [] } },
    web: { enable: false },
    log: { type: "stdout", format: "json", level: "fatal" },
  } as unknown as Parameters<typeof runServer>[0]);

  const requests: RegistryRequest[] = [];
  server.prependListener("request", ({ method = "", url = "", headers }: IncomingMessage) => {
    requests.push({ method, path: url, headers: { ...headers } });
  });
  await once(server.listen(port, host), "listening");

  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/`,
    requests,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
