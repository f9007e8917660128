import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { tagOf } from "../image-tag.ts";
import { cacheDir, harnessDir } from "../paths.ts";
import { step } from "../progress.ts";
import { pythonIndexPort, registryPort } from "../provider.ts";
import { containerdSocket, hostAddress, imageRegistry, nodeDir } from "./layout.ts";

const storage = [`--root=${join(cacheDir, "buildah")}`, "--runroot=/run/trialrun-test", "--storage-driver=overlay"];

async function buildah(...args: string[]): Promise<string> {
  return (await execa("buildah", [...storage, ...args])).stdout;
}

export interface BuiltImage {
  name: string;
  id: string;
  /** What pods call it, once it is published. */
  reference: string;
}

async function build(name: string, ...args: string[]): Promise<BuiltImage> {
  // buildah lowers the limit on open files to 1024, which npm can exceed.
  const options = [
    "--layers",
    "--isolation=chroot",
    "--ulimit=nofile=8192:8192",
    "--pull=never",
    `--tag=localhost/${name}`,
  ];
  const output = await step(`Building the ${name} image`, () => buildah("build", ...options, ...args));
  const id = output.slice(output.lastIndexOf("\n") + 1);
  return { name, id, reference: `${imageRegistry}/${name}:${tagOf(id)}` };
}

async function baseImage(): Promise<string> {
  const script = join(nodeDir, "images/base.sh");
  const image = `localhost/base:${tagOf(
    createHash("sha256")
      .update(await readFile(script))
      .digest("hex"),
  )}`;
  if (await buildah("images", "--quiet", image).catch(() => "")) return image;

  await step("Making the base image", async () => {
    const container = await buildah("from", "scratch");
    try {
      // Filled in place, since `buildah copy` would give every file to root.
      const root = await buildah("mount", container);
      // In a mount namespace, an interrupted mmdebstrap leaves no /dev or /proc mounted below it.
      await execa("unshare", ["--mount", script, root]);
      await buildah("config", "--env=PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container);
      await buildah("commit", container, image);
    } finally {
      await buildah("rm", container);
    }
  });
  return image;
}

export function buildPause(): Promise<BuiltImage> {
  return build("pause", `--file=${join(nodeDir, "images/pause.Dockerfile")}`, "/usr/bin");
}

export async function buildToolchain(): Promise<BuiltImage> {
  return build(
    "toolchain",
    `--file=${join(harnessDir, "toolchain.Dockerfile")}`,
    `--build-arg=BASE_IMAGE=${await baseImage()}`,
    `--build-arg=NPM_REGISTRY=http://${hostAddress}:${registryPort}/`,
    harnessDir,
  );
}

export async function buildStack(): Promise<BuiltImage> {
  const file = `--file=${join(harnessDir, "stack.Dockerfile")}`;
  return build(
    "stack",
    file,
    `--build-arg=BASE_IMAGE=${await baseImage()}`,
    `--build-arg=PIP_INDEX=${hostAddress}:${pythonIndexPort}`,
    harnessDir,
  );
}

export async function buildProduct(context: string): Promise<BuiltImage> {
  return build("trialrun", `--build-arg=BASE_IMAGE=${await baseImage()}`, context);
}

/** Pushes an image to the node's registry, and pulls it there so that no test waits for the first pull. */
export function publish({ name, id, reference }: BuiltImage): Promise<string> {
  return step(`Publishing the ${name} image`, async () => {
    await buildah("push", "--tls-verify=false", "--compression-level=1", id, `docker://${reference}`);
    await execa("ctr", [
      `--address=${containerdSocket}`,
      "--namespace=k8s.io",
      "images",
      "pull",
      "--plain-http",
      reference,
    ]);
    return reference;
  });
}
