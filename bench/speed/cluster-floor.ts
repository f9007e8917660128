import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { V1Container, V1Pod } from "@kubernetes/client-node";
import { execa } from "execa";
import { apply, kubectl } from "../../test/cluster/harness/clients.ts";
import type { Cluster } from "../../test/cluster/harness/index.ts";
import { timed } from "./figure.ts";
import { floorDir, pushes } from "./store.ts";

const refs = { head: pushes.first, base: "main" };
const port = 3000;

/** From one `kubectl apply` of a run's four pods, with no policy and no check, until the steps have passed. */
export async function timePlainPods({ images }: Cluster, store: string, namespace: string): Promise<number> {
  const objects = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
    // A pod is refused until it exists.
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "floor", namespace } },
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "floor", namespace }, binaryData: await filesOf(store) },
    ...Object.keys(refs).flatMap((side) => [
      serviceOf(side, namespace),
      podOf(side, namespace, {
        image: images.toolchain,
        command: ["sh", "/app/floor/side.sh", `/app/floor/${side}.tar.gz`, "/tmp/side"],
        env: Object.entries({ PORT: `${port}`, DOOR: "0.0.0.0" }).map(([name, value]) => ({ name, value })),
      }),
    ]),
    podOf("gateway", namespace, { image: images.trialrun, command: ["node", "-e", "setInterval(() => {}, 1e6)"] }),
    podOf("runner", namespace, {
      image: images.trialrun,
      command: ["node", "/app/floor/steps.mjs", "/usr/bin/chromium-headless-shell"],
      args: Object.keys(refs).map((side) => `$(${side.toUpperCase()}_SERVICE_HOST):${port + 1}`),
    }),
  ];
  try {
    return await timed(async () => {
      await apply(...objects);
      await kubectl([
        "wait",
        "-n",
        namespace,
        "pod/runner",
        "--for=jsonpath={.status.phase}=Running",
        "--timeout=300s",
      ]);
      // Its last line comes sooner than the kubelet's word that it has ended.
      const log = await kubectl(["logs", "-n", namespace, "runner", "--follow"]);
      if (!log.includes("passed")) throw new Error(`The plain script failed:\n${log}`);
    });
  } finally {
    await kubectl(["delete", "namespace", namespace, "--timeout=300s"]);
  }
}

async function filesOf(store: string): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const name of ["side.sh", "stand-ins.cjs", "steps.mjs"])
    files[name] = await readFile(join(floorDir, name), "base64");
  for (const [side, ref] of Object.entries(refs)) {
    const archive = await execa("git", ["archive", "--format=tar.gz", ref], { cwd: store, encoding: "base64" });
    files[`${side}.tar.gz`] = archive.stdout;
  }
  return files;
}

const serviceOf = (name: string, namespace: string) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name, namespace },
  spec: { selector: { name }, ports: [1, 2].map((offset) => ({ name: `door-${offset}`, port: port + offset })) },
});

const podOf = (name: string, namespace: string, container: Partial<V1Container>): V1Pod => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, namespace, labels: { name } },
  spec: {
    serviceAccountName: "floor",
    restartPolicy: "Never",
    terminationGracePeriodSeconds: 1,
    // Under /app, the script finds the image's Playwright.
    containers: [{ name, ...container, volumeMounts: [{ name: "floor", mountPath: "/app/floor" }] }],
    volumes: [{ name: "floor", configMap: { name: "floor" } }],
  },
});
