import { join } from "node:path";
import { cacheDir, harnessDir, stateDir } from "../paths.ts";

export const nodeDir = join(harnessDir, "node");
export const logDir = join(stateDir, "logs");
export const containerdSocket = join(stateDir, "containerd.sock");

// The two ends of the veth pair that joins the node to this machine.
export const hostAddress = "10.213.0.1";
const nodeAddress = "10.213.0.2";
export const imageRegistry = `${nodeAddress}:5000`;

export const kubernetesVersion = "1.34.3";
export const kubernetesDir = join(cacheDir, `kubernetes-${kubernetesVersion}`);

// An old version with known flaws, which is acceptable only because the node's network is closed.
export const kubeRouterVersion = "v2.1.0";
export const kubeRouterDir = join(cacheDir, `kube-router-${kubeRouterVersion}`);

/** The whole environment of the node's scripts, and the variables of the templates in config/. */
export const nodeEnv = {
  PATH: `${kubernetesDir}/bin:${kubeRouterDir}:/usr/sbin:/usr/bin:/sbin:/bin`,
  KUBECONFIG: "/etc/kubernetes/super-admin.conf",
  KUBERNETES_DIR: kubernetesDir,
  KUBERNETES_VERSION: kubernetesVersion,
  STATE_DIR: stateDir,
  LOG_DIR: logDir,
  CONTAINERD_SOCKET: containerdSocket,
  IMAGE_REGISTRY: imageRegistry,
  IMAGE_REGISTRY_DIR: join(cacheDir, "image-registry"),
  NODE_NAME: "trialrun-node",
  NODE_ADDRESS: nodeAddress,
  HOST_ADDRESS: hostAddress,
  HOST_LINK: "trialrun0",
  POD_RANGE: "10.244.0.0/22",
  SERVICE_RANGE: "10.96.0.0/16",
  DNS_ADDRESS: "10.96.0.10",
};
