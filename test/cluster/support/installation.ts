import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { merge } from "../../../crds/config-file.ts";
import { createStoreRepository, type ExampleRepository } from "../../../scripts/example-repository.ts";
import { type GitHub, startGitHub } from "../../support/github/github.ts";
import { registryLogin } from "../../support/image-registry.ts";
import { startRegistry } from "../../support/registry.ts";
import { apply, helm, kubectl } from "../harness/clients.ts";
import { type Cluster, connectCluster } from "../harness/index.ts";

export const chartDir = fileURLToPath(new URL("../../../charts/trialrun", import.meta.url));
export const operatorNamespace = "trialrun";
export const release = "trialrun";
/** The only namespace that the installation's policy lets start runs. */
export const teamNamespace = "team";

export const webhookSecret = "the secret of the test webhook";

export interface Installation {
  cluster: Cluster;
  github: GitHub;
  token: string;
  /** An empty folder, removed by `close`. */
  scratchDir: string;
  /** Puts the example store on the GitHub stand-in as `acme/store`, with its pull requests open. */
  addStore(): Promise<ExampleRepository>;
  /** Upgrades the chart, with these laid over the values that it was installed with. */
  upgrade(changes: object): Promise<void>;
  /** Stops the stand-ins. The chart and its runs stay. */
  close(): Promise<void>;
}

/** Installs or upgrades the chart as a user would, against a new GitHub stand-in and package registry. */
export async function install(
  moreValues = (_: Pick<Installation, "cluster" | "github">): object => ({}),
  moreSecrets: Record<string, object> = {},
): Promise<Installation> {
  const cluster = await connectCluster();
  const token = `ghp_${randomBytes(18).toString("hex")}`;
  const scratchDir = await mkdtemp(join(tmpdir(), "trialrun-cluster-"));
  const github = await startGitHub({ host: cluster.hostAddress, token });
  const registry = await startRegistry({ host: cluster.hostAddress, port: cluster.registryPort });
  const close = async () => {
    await Promise.all([github.close(), registry.close(), rm(scratchDir, { recursive: true, force: true })]);
  };

  let upgrade: Installation["upgrade"];
  try {
    const values = {
      image: { reference: cluster.images.trialrun },
      github: { url: github.url, tokenSecret: { name: "github" } },
      sandbox: { toolchainImage: cluster.images.toolchain },
      policy: {
        access: [{ namespaces: [teamNamespace], repositories: [`${github.url}/acme/*`] }],
        images: [cluster.images.missing, cluster.images.stack],
        downloadHosts: [new URL(registry.url).host],
      },
      // A test that holds base's build must see it run.
      cache: { enabled: false },
    };
    const secrets = {
      github: { token, "private-key": github.accounts.privateKey, "webhook-secret": webhookSecret },
      images: registryLogin,
      ...moreSecrets,
    };
    const installed = merge(values, moreValues({ cluster, github }));
    upgrade = (changes) => installChart(join(scratchDir, "values.json"), secrets, merge(installed, changes));
    await upgrade({});
    await deleteAllRuns();
  } catch (error) {
    await close();
    throw error;
  }

  async function addStore() {
    const store = await createStoreRepository(join(scratchDir, "store"));
    await github.addRepository("acme/store", store.dir);
    for (const { number, branch, title } of store.pulls) {
      await github.openPullRequest("acme/store", { number, head: branch, base: "main", title });
    }
    return store;
  }
  return { cluster, github, token, scratchDir, addStore, upgrade, close };
}

async function installChart(valuesFile: string, secrets: object, values: unknown): Promise<void> {
  const restricted = { "pod-security.kubernetes.io/enforce": "restricted" };
  await apply(
    { apiVersion: "v1", kind: "Namespace", metadata: { name: operatorNamespace, labels: restricted } },
    { apiVersion: "v1", kind: "Namespace", metadata: { name: teamNamespace } },
    ...Object.entries(secrets).map(([name, stringData]) => ({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name, namespace: operatorNamespace },
      stringData,
    })),
  );
  await writeFile(valuesFile, JSON.stringify(values));
  await helm(["upgrade", "--install", release, chartDir, "-n", operatorNamespace, "-f", valuesFile, "--wait"]);
  await operatorIsReady();
}

export async function operatorIsReady(): Promise<void> {
  await kubectl(["rollout", "status", "-n", operatorNamespace, `deployment/${release}`, "--timeout=300s"]);
}

/** Returns once their finalizers have let them go. */
export async function deleteAllRuns(): Promise<void> {
  await kubectl(["delete", "prr", "--all", "--all-namespaces", "--timeout=300s"]);
}
