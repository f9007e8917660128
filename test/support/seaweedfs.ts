import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { execa } from "execa";
import { listen } from "../../lib/sockets.ts";
import { waitUntil } from "../cluster/harness/wait.ts";
import { condaPrograms } from "./conda.ts";

const version = "4.18";
const bucket = "trialrun";
/** The master, the volume server and the filer ask for no keys, so only S3 is offered on the given host. */
const loopback = "127.0.0.1";
const parts = ["master", "volume", "filer", "s3"];
const listeners = parts.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);

/** Gives the path of `weed`. */
const install = async () => join(await condaPrograms(`seaweedfs-${version}`, [`seaweedfs=${version}`]), "weed");

async function freePorts(host: string): Promise<Record<string, number>> {
  const taken = await Promise.all(
    listeners.map((name) => listen(createServer(), { host: name.startsWith("s3") ? host : loopback, port: 0 })),
  );
  await Promise.all(taken.map(({ close }) => close()));
  return Object.fromEntries(listeners.map((name, index) => [name, taken[index].port]));
}

const someKeys = () => ({
  accessKeyId: randomBytes(10).toString("hex"),
  secretAccessKey: randomBytes(30).toString("base64"),
});

const identity = (name: string, keys: ReturnType<typeof someKeys>, actions: string[]) => ({
  name,
  credentials: [{ accessKey: keys.accessKeyId, secretKey: keys.secretAccessKey }],
  actions,
});

/** A real SeaweedFS, installed on first use, with one bucket and keys that may only read, list and write there. */
export async function startSeaweedFs({ host = loopback } = {}) {
  const weed = await install();
  const dir = await mkdtemp(join(tmpdir(), "trialrun-weed-"));
  const [ports, keys, adminKeys] = [await freePorts(host), someKeys(), someKeys()];
  const rights = ["Read", "List", "Write"].map((action) => `${action}:${bucket}`);
  const identities = [identity("admin", adminKeys, ["Admin"]), identity("operator", keys, rights)];
  await writeFile(join(dir, "s3.json"), JSON.stringify({ identities }));
  const args = [
    ...["server", "-filer", "-s3", `-dir=${dir}`, `-s3.config=${join(dir, "s3.json")}`, "-master.telemetry=false"],
    ...[`-ip=${loopback}`, `-ip.bind=${loopback}`, `-s3.ip.bind=${host}`, "-s3.port.iceberg=0", "-s3.iam=false"],
    ...Object.entries(ports).map(([name, port]) => `-${name}=${port}`),
    ...[`-filer.localSocket=${join(dir, "filer.sock")}`, `-s3.localSocket=${join(dir, "s3.sock")}`],
    ...["-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=0", "-volume.preStopSeconds=0"],
    // Its election takes some seconds less this way, though there is only one master.
    ...["-master.raftHashicorp", "-master.electionTimeout=1s"],
  ];
  const endpoint = `http://${host}:${ports["s3.port"]}`;
  const admin = new AwsClient({ ...adminKeys, service: "s3", retries: 0 });
  const isDone = (path: string, init: RequestInit) =>
    admin.fetch(`${endpoint}/${path}`, { ...init, signal: AbortSignal.timeout(5000) }).then(
      async (reply) => (await reply.arrayBuffer()) && (reply.ok || reply.status === 409),
      () => false,
    );
  let server;

  /** Again after `stop`, with the same data and port. */
  async function start() {
    if (server) return;
    const started = execa(weed, args, {
      cwd: dir,
      reject: false,
      stdout: "ignore",
      stderr: { file: join(dir, "log") },
      buffer: false,
    });
    server = started;
    await waitUntil("SeaweedFS takes writes", async () => {
      if (started.exitCode !== null || started.signalCode) throw new Error(`SeaweedFS ended. See ${join(dir, "log")}.`);
      const write = () => isDone(`${bucket}/.ready`, { method: "PUT", body: "yes" });
      // A new master lets one write through, and holds up the next for some 15 seconds.
      return (await isDone(bucket, { method: "PUT" })) && (await write()) && write();
    });
  }

  /** As in a crash. */
  async function stop() {
    server?.kill("SIGKILL");
    await server;
    server = undefined;
  }

  /** In MiB, or none. The server takes note of the bucket's size only at this moment. */
  async function setQuota(mebibytes?: number) {
    const change = mebibytes === undefined ? "-op=remove" : `-op=set -sizeMB=${mebibytes}`;
    const input = `lock\ns3.bucket.quota -name=${bucket} ${change}\ns3.bucket.quota.enforce -apply\nunlock\n`;
    const master = `${loopback}:${ports["master.port"]}.${ports["master.port.grpc"]}`;
    const filer = `${loopback}:${ports["filer.port"]}.${ports["filer.port.grpc"]}`;
    return (await execa(weed, ["shell", `-master=${master}`, `-filer=${filer}`], { cwd: dir, input, all: true })).all;
  }

  async function close() {
    await stop();
    await rm(dir, { recursive: true, force: true });
    // No flag moves these.
    for (const part of parts)
      await rm(`/tmp/seaweedfs-${part}-grpc-${ports[`${part}.port.grpc`]}.sock`, { force: true });
  }

  await start();
  return { endpoint, bucket, ...keys, start, stop, setQuota, close };
}
