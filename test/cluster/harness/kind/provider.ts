import { isIPv4 } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { clusterEnv, kubectl } from "../clients.ts";
import { tagOf } from "../image-tag.ts";
import { harnessDir, kubeconfig, repositoryDir } from "../paths.ts";
import { step } from "../progress.ts";
import { type Provider, pythonIndexPort, registryPort } from "../provider.ts";

// Not the name in kind-config.yaml, so that `down` never deletes a cluster that a developer made by hand.
const clusterName = "trialrun-test";

const kind = (...args: string[]) => execa("kind", [...args, "--name", clusterName], { env: clusterEnv });
const docker = (...args: string[]) => execa("docker", args);
const isInstalled = (program: string) => which.sync(program, { path: clusterEnv.PATH, nothrow: true }) !== null;

export const kindProvider: Provider = {
  kind: "kind",

  async isRunning() {
    const inspect = ["container", "inspect", "--format={{.State.Running}}", `${clusterName}-control-plane`];
    return (await execa("docker", inspect, { reject: false })).stdout === "true";
  },

  async start() {
    const missing = ["kind", "kubectl", "helm", "docker-registry", "busybox"].filter(
      (program) => !isInstalled(program),
    );
    if (missing.length > 0) throw new Error(`Install ${missing.join(", ")} first (kind 0.24 or later).`);

    await step("Starting kind", async () => {
      await kind("create", "cluster", "--config", join(repositoryDir, "kind-config.yaml"), "--kubeconfig", kubeconfig);
      await kubectl(["wait", "--for=condition=Ready", "nodes", "--all", "--timeout=300s"]);
      await kubectl(["rollout", "status", "-n", "kube-system", "deployment/coredns", "--timeout=300s"]);
    });
    const hostAddress = await bridgeAddress();
    const toolchainImage = await buildAndLoad("toolchain", [
      `--file=${join(harnessDir, "toolchain.Dockerfile")}`,
      `--build-arg=NPM_REGISTRY=http://${hostAddress}:${registryPort}/`,
      harnessDir,
    ]);
    const stackImage = await buildAndLoad("stack", [
      `--file=${join(harnessDir, "stack.Dockerfile")}`,
      `--build-arg=PIP_INDEX=${hostAddress}:${pythonIndexPort}`,
      harnessDir,
    ]);
    // Nothing listens on that port of a node.
    return { hostAddress, toolchainImage, stackImage, missingImage: "localhost:1/missing:1" };
  },

  async stop() {
    if (isInstalled("kind")) await kind("delete", "cluster");
  },

  publishProduct: (context) => buildAndLoad("trialrun", [context]),

  runOnNode: async (script) => (await docker("exec", `${clusterName}-control-plane`, "bash", "-euc", script)).stdout,

  // kindnet's enforcer fails open, while the routes and CNI settings that it wrote stay on the nodes.
  async switchEnforcer(on) {
    const patch = {
      spec: { template: { spec: { nodeSelector: { "trialrun.dev/no-such-node": on ? null : "true" } } } },
    };
    await kubectl(["patch", "-n", "kube-system", "daemonset/kindnet", "--type=merge", "-p", JSON.stringify(patch)]);
    if (on) await kubectl(["rollout", "status", "-n", "kube-system", "daemonset/kindnet", "--timeout=180s"]);
    else await kubectl(["delete", "pods", "-n", "kube-system", "--selector=app=kindnet", "--ignore-not-found"]);
  },
};

/** This is an address of the test machine only if Docker runs on it directly, not in a virtual machine. */
async function bridgeAddress(): Promise<string> {
  const format = "--format={{.NetworkSettings.Networks.kind.Gateway}}";
  const { stdout } = await docker("container", "inspect", format, `${clusterName}-control-plane`);
  if (!isIPv4(stdout)) throw new Error(`Docker's network "kind" has no IPv4 gateway: "${stdout}"`);
  return stdout;
}

function buildAndLoad(name: string, buildArgs: string[]): Promise<string> {
  return step(`Building and loading the ${name} image`, async () => {
    const repository = `trialrun.test/${name}`;
    await docker("build", `--tag=${repository}:built`, ...buildArgs);
    const { stdout: id } = await docker("image", "inspect", "--format={{.Id}}", `${repository}:built`);
    const reference = `${repository}:${tagOf(id)}`;
    await docker("tag", `${repository}:built`, reference);
    await kind("load", "docker-image", reference);
    return reference;
  });
}
