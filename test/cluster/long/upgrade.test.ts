import { expect, onTestFinished, test } from "vitest";
import { apply, helm, kubectl } from "../harness/clients.ts";
import { connectCluster } from "../harness/index.ts";
import { waitUntil } from "../harness/wait.ts";
import { doctor, releasedChartDir } from "../support/chart.ts";
import { chartDir, operatorNamespace, release, teamNamespace } from "../support/installation.ts";

const inRelease = (verb: string, ...args: string[]) => helm([verb, release, "-n", operatorNamespace, ...args]);
const inTeam = (...args: string[]) => kubectl(["-n", teamNamespace, ...args]);

// The operator's default policy does not serve this namespace, so nothing is fetched for either.
const common = { apiVersion: "trialrun.dev/v1alpha1", metadata: { name: "stored", namespace: teamNamespace } };
const repository = "https://git.example/acme/store";
const config = { services: { web: { start: "npm start", env: { A: "1" } } } };
const stored = [
  { ...common, kind: "PullRequestRun", spec: { repository, head: "a", base: "b", keepFor: "1h", config } },
  { ...common, kind: "WatchedRepository", spec: { repository } },
];

async function storedNow() {
  const { items } = JSON.parse(await inTeam("get", "prr/stored", "wrepo/stored", "-o=json"));
  return items.map(({ metadata, spec }) => ({ uid: metadata.uid, spec }));
}

/** A field that the released definition lacks, and which the API server therefore drops. */
async function servesQueuePosition() {
  const patch = ["--subresource=status", "--type=merge", '--patch={"status":{"queuePosition":7}}', "--dry-run=server"];
  return (await inTeam("patch", "prr/stored", ...patch, "-o=jsonpath={.status.queuePosition}")) === "7";
}

test("an upgrade from the released chart with --reuse-values serves the new fields, and keeps what was stored", async () => {
  const { images } = await connectCluster();
  await apply(
    ...[operatorNamespace, teamNamespace].map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } })),
  );
  await inRelease("uninstall", "--ignore-not-found", "--wait");
  await inRelease("install", releasedChartDir, "--set=policy.maxSides=3", "--wait");
  await apply(...stored);
  onTestFinished(async () => {
    await inTeam("patch", "prr/stored", "--type=merge", '--patch={"metadata":{"finalizers":null}}');
    await inTeam("delete", "prr/stored", "wrepo/stored");
  });
  const before = await storedNow();
  expect(before).toMatchObject(stored.map(({ spec }) => ({ spec })));
  await waitUntil("the old definition is served", async () => !(await servesQueuePosition()), 30);
  expect((await doctor()).checks.definitions.seen).toMatch(/older than this CLI/);

  await inRelease("upgrade", chartDir, "--reuse-values", `--set=image.reference=${images.trialrun}`, "--wait");
  await waitUntil("the new definition is served", servesQueuePosition, 30);
  expect(await storedNow()).toEqual(before);
  const { data } = JSON.parse(await kubectl(["get", "configmap", release, "-n", operatorNamespace, "-o=json"]));
  expect(JSON.parse(data["settings.json"])).toMatchObject({ policy: { maxSides: 3 }, queue: { maxRuns: 20 } });

  await inRelease("uninstall", "--wait");
  expect(await storedNow()).toEqual(before);
});
