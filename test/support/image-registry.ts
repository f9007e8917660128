import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { create as createTar } from "tar";
import { vi } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { contentDigest } from "../../operator/registry/describe.ts";

export const registryLogin = { username: "ci", password: "not-a-real-password" };
const passwordHash = "$2a$04$h1o.7IPC91KHAd0K1UrefeYU10gv7K1jdVZXp9LMaATlEY16KKPG6";
const authorization = `Basic ${btoa(`${registryLogin.username}:${registryLogin.password}`)}`;

export type ImageRegistry = Awaited<ReturnType<typeof startImageRegistry>>;

/** The CNCF's registry, which wants `registryLogin`. With `tokenUrl` it wants a token from there instead. */
export async function startImageRegistry({ host = "127.0.0.1", tokenUrl = "" } = {}) {
  const dir = await mkdtemp(join(tmpdir(), "test-images-"));
  const free = await listen(createServer(), { host, port: 0 });
  await free.close();
  const address = `${host}:${free.port}`;
  const auth = tokenUrl
    ? { silly: { realm: tokenUrl, service: "images" } }
    : { htpasswd: { realm: "images", path: join(dir, "users") } };
  await writeFile(join(dir, "users"), `${registryLogin.username}:${passwordHash}\n`);
  const settings = { version: "0.1", http: { addr: address }, storage: { filesystem: { rootdirectory: dir } }, auth };
  await writeFile(join(dir, "config.yaml"), JSON.stringify(settings));
  const server = execa("docker-registry", ["serve", join(dir, "config.yaml")], { reject: false, stdio: "ignore" });
  const url = `http://${address}`;
  await vi.waitFor(() => fetch(`${url}/v2/`), { timeout: 60_000 });

  async function send(method: string, path: string, body?: Buffer, type = "application/octet-stream") {
    const headers = { authorization, "content-type": type };
    const reply = await fetch(new URL(path, url), { method, headers, body: body && new Uint8Array(body) });
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${await reply.text()}`);
    return reply;
  }

  const describe = (mediaType: string, content: Buffer) => ({
    mediaType,
    digest: contentDigest(content),
    size: content.length,
  });

  async function putBlob(name: string, mediaType: string, content: Buffer) {
    const place = (await send("POST", `/v2/${name}/blobs/uploads/`)).headers.get("location");
    await send("PUT", `${place}&digest=${contentDigest(content)}`, content);
    return describe(mediaType, content);
  }

  async function putManifest(name: string, tag: string, mediaType: string, fields: object) {
    const content = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, ...fields }));
    await send("PUT", `/v2/${name}/manifests/${tag}`, content, mediaType);
    return describe(mediaType, content);
  }

  /** Pushes NAME:TAG as CI does: one layer of executable files, behind an index. Gives the digest of the image itself. */
  async function push(
    nameAndTag: string,
    files: Record<string, string | Buffer>,
    config: object = {},
    architecture = process.arch === "x64" ? "amd64" : process.arch,
  ) {
    const [name = "", tag = "latest"] = nameAndTag.split(":");
    const root = await mkdtemp(join(dir, "layer-"));
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), content, { mode: 0o755 });
    }
    const tops = [...new Set(Object.keys(files).map((path) => path.split("/")[0] ?? ""))];
    const layer = await buffer(createTar({ cwd: root, portable: true, noMtime: true }, tops));
    const platform = { os: "linux", architecture };
    const facts = { ...platform, config, rootfs: { type: "layers", diff_ids: [contentDigest(layer)] }, history: [{}] };
    const image = await putManifest(name, `${tag}-${architecture}`, "application/vnd.oci.image.manifest.v1+json", {
      config: await putBlob(name, "application/vnd.oci.image.config.v1+json", Buffer.from(JSON.stringify(facts))),
      layers: [await putBlob(name, "application/vnd.oci.image.layer.v1.tar+gzip", gzipSync(layer))],
    });
    await putManifest(name, tag, "application/vnd.oci.image.index.v1+json", { manifests: [{ ...image, platform }] });
    return image.digest;
  }

  async function close() {
    server.kill();
    await server;
    await rm(dir, { recursive: true, force: true });
  }
  return { url, address, push, close };
}
