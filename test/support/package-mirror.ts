import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { Header } from "tar";
import { listen } from "../../lib/sockets.ts";

// The package "greeting", at version 1.0.0, for each ecosystem. Each gives the word below.
export const greeting = "Mirrored";

function tarball(files: Record<string, string>): Buffer {
  const entries = Object.entries(files).flatMap(([path, text]) => {
    const head = Buffer.alloc(512);
    new Header({ path, size: text.length, mode: 0o644, type: "File" }).encode(head);
    return [head, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, "\0"))];
  });
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(1024)]));
}

const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

const manifest = { name: "greeting", version: "1.0.0" };
const npmPackage = tarball({
  "package/package.json": JSON.stringify(manifest),
  "package/index.js": `globalThis.greeting = "${greeting}";\n`,
});
const integrity = `sha512-${createHash("sha512").update(npmPackage).digest("base64")}`;

export const wheelName = "greeting-1.0.0-py3-none-any.whl";
const wheel = zip({
  "greeting.py": `word = "${greeting}"\n`,
  "greeting-1.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0.0\n",
  "greeting-1.0.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  "greeting-1.0.0.dist-info/RECORD": "",
});

export const goModule = "code.example/greeting";
const goManifest = `module ${goModule}\n`;
const goPackage = zip({
  [`${goModule}@v1.0.0/go.mod`]: goManifest,
  [`${goModule}@v1.0.0/greeting.go`]: `package greeting\n\nconst Word = "${greeting}"\n`,
});

/** The files of an npm project that needs the package, locked by someone who used `registry`. */
export function lockedProject(registry: string): Record<string, string> {
  const root = { name: "app", dependencies: { greeting: "1.0.0" } };
  const locked = { version: "1.0.0", resolved: `${registry}greeting/-/greeting-1.0.0.tgz`, integrity };
  const packages = { "": root, "node_modules/greeting": locked };
  return {
    "package.json": JSON.stringify(root),
    "package-lock.json": JSON.stringify({ name: "app", lockfileVersion: 3, packages }),
  };
}

/** A mirror of files in the usual layout, which wants `token` if there is one. `url` is what it calls itself. */
export async function startPackageMirror({ url = "", token = "" } = {}) {
  const paths: string[] = [];
  const server = createServer(({ url: path = "", headers }, response) => {
    paths.push(path);
    const own = url || `http://${headers.host}`;
    const dist = { tarball: `${own}/npm/greeting/-/greeting-1.0.0.tgz`, integrity };
    const listing = { ...manifest, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": { ...manifest, dist } } };
    const content = {
      "/npm/greeting": JSON.stringify(listing),
      "/npm/greeting/-/greeting-1.0.0.tgz": npmPackage,
      "/pypi/simple/greeting/": `<a href="../../files/${wheelName}">${wheelName}</a>`,
      [`/pypi/files/${wheelName}`]: wheel,
      [`/go/${goModule}/@v/v1.0.0.info`]: '{"Version": "v1.0.0"}',
      [`/go/${goModule}/@v/v1.0.0.mod`]: goManifest,
      [`/go/${goModule}/@v/v1.0.0.zip`]: goPackage,
    }[path];
    if (token && headers.authorization !== `Bearer ${token}`) response.writeHead(401).end();
    else if (!content) response.writeHead(404).end();
    else
      response.writeHead(200, { "content-type": path.endsWith("/") ? "text/html" : "application/json" }).end(content);
  });
  return { ...(await listen(server, { host: "127.0.0.1", port: 0 })), paths };
}
