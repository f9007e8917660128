import { join } from "node:path";
import { down, findCluster, publishProduct, up } from "../../test/cluster/harness/lifecycle.ts";
import { repositoryDir } from "../../test/cluster/harness/paths.ts";
import { deleteAllRuns, type Installation, install } from "../../test/cluster/support/installation.ts";
import { Run, sandboxesLeftBy } from "../../test/cluster/support/runs.ts";
import { timePlainPods } from "./cluster-floor.ts";
import { type Benchmark, inTurns } from "./figure.ts";
import { createStore, pushes } from "./store.ts";

export const cluster: Benchmark = async ({ scratch, rounds }) => {
  const store = await createStore(join(scratch, "store"));
  const { floor, first, second } = await withInstallation((installation) =>
    inTurns(rounds, {
      floor: (round) => timePlainPods(installation.cluster, store, `floor-${round}`),
      first: async (round) => {
        // A repository of its own, so that no earlier round has left its base's build.
        await installation.github.addRepository(`acme/store-${round}`, store);
        return timeRun(installation, round, pushes.first);
      },
      second: (round) => timeRun(installation, round, pushes.second),
    }),
  );
  return [
    { what: "Apply to verdict", against: "plain pods", ours: first, floor, unit: "ms", target: 1.5 },
    { what: "Second push, on a cluster", against: "its first", ours: second, floor: first, unit: "ms", target: 0.6 },
  ];
};

async function withInstallation<T>(work: (installation: Installation) => Promise<T>): Promise<T> {
  const wasRunning = await findCluster();
  try {
    await up();
    await publishProduct(repositoryDir);
    const installation = await install(() => ({ cache: { enabled: true } }));
    return await work(installation).finally(() => deleteAllRuns().finally(installation.close));
  } finally {
    if (!wasRunning) await down();
  }
}

async function timeRun({ github }: Installation, round: number, head: string): Promise<number> {
  const startedAt = performance.now();
  const run = await Run.apply(`${head}-${round}`, {
    repository: `${github.url}/acme/store-${round}`,
    head,
    base: "main",
  });
  await run.kubectl("wait", "--for=condition=Finished", "--timeout=600s");
  const ms = performance.now() - startedAt;
  const { verdict, message } = (await run.get()).status;
  if (verdict !== "Passed") throw new Error(`The harmless change ended as ${verdict}: ${message}`);
  // Its removal must not slow the next measurement.
  await sandboxesLeftBy(run);
  return ms;
}
