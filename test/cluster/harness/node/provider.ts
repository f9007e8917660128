// The real Kubernetes programs as one node in namespaces of its own, for machines with no Docker engine.
import { join } from "node:path";
import { kubectl } from "../clients.ts";
import { step } from "../progress.ts";
import type { Provider } from "../provider.ts";
import { buildPause, buildProduct, buildStack, buildToolchain, publish } from "./images.ts";
import { checkMachine, installDebianPackages, installKubeRouter, installKubernetes } from "./install.ts";
import { hostAddress, imageRegistry, nodeDir } from "./layout.ts";
import { isNodeRunning, runInNode, startNode, stopNode } from "./process.ts";
import { configDir, renderConfig } from "./templates.ts";

export const nodeProvider: Provider = {
  kind: "node",
  isRunning: async () => isNodeRunning(),

  async start() {
    checkMachine();
    // Go's compiler keeps the cores busy while the rest mostly waits for downloads and the disk.
    const [{ pause, toolchain, stack }] = await Promise.all([prepareImages(), installKubeRouter()]);
    await renderConfig({ PAUSE_IMAGE: pause.reference, TOOLCHAIN_IMAGE: toolchain.reference });
    await step("Starting the node", startNode);
    await publish(pause);
    await publish(toolchain);
    await publish(stack);
    await step("Starting cluster DNS", async () => {
      await kubectl(["apply", "-f", join(configDir, "storage-class.yaml"), "-f", join(configDir, "dns.yaml")]);
      await kubectl(["rollout", "status", "-n", "kube-system", "deployment/coredns", "--timeout=240s"]);
    });
    return {
      hostAddress,
      toolchainImage: toolchain.reference,
      stackImage: stack.reference,
      missingImage: `${imageRegistry}/missing:1`,
    };
  },

  stop: stopNode,
  publishProduct: async (context) => publish(await buildProduct(context)),
  runOnNode: (script) => runInNode("bash", "-euc", script),
  switchEnforcer: async (on) => void (await runInNode(join(nodeDir, "enforcer.sh"), on ? "on" : "off")),
};

async function prepareImages() {
  await installDebianPackages();
  await installKubernetes();
  return { pause: await buildPause(), toolchain: await buildToolchain(), stack: await buildStack() };
}
