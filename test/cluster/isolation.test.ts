import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { rerunAnnotation } from "../../crds/pull-request-run.ts";
import { podEnv, ports } from "../../crds/sandbox-pods.ts";
import { Redactor } from "../../lib/redact.ts";
import { operatorPorts } from "../../operator/settings.ts";
import { kubectl } from "./harness/clients.ts";
import { type Endpoint, listenOn, type Probe, startProbe } from "./harness/probe.ts";
import { deleteAllRuns, type Installation, install, operatorNamespace, release } from "./support/installation.ts";
import { fetchFromOperator } from "./support/operator.ts";
import { conditionIn, type HeldSandbox, heldBuild, Run, sandboxesLeftBy } from "./support/runs.ts";
import { addTinyApp } from "./support/tiny-app.ts";

type Pod = Pick<Probe, "exec">;

let installation: Installation;
let repository: string;
/** A pod under no policy: the control for what lies outside the sandboxes. */
let outsider: Probe;

beforeAll(async () => {
  installation = await install();
  repository = (await addTinyApp(installation)).url;
  outsider = await startProbe("outsider", installation.cluster.images.toolchain, "open");
});

afterAll(async () => {
  await deleteAllRuns();
  await kubectl(["delete", "namespace", "outsider", "--timeout=300s"]);
  await installation.close();
});

// These answer on standard output, so that a failure of kubectl is never taken for a blocked connection.
const dial = `
  const tries = JSON.parse(process.argv[1]).map((endpoint) => new Promise((resolve) => {
    net.connect({ ...endpoint, timeout: 3000 })
      .on("connect", () => resolve("open")).on("error", () => resolve("blocked")).on("timeout", () => resolve("blocked"));
  }));
  Promise.all(tries).then((answers) => { console.log(answers.join()); process.exit(); });`;
const lookUp = `
  const resolver = new dns.promises.Resolver({ timeout: 3000, tries: 1 });
  if (process.argv[2]) resolver.setServers([process.argv[2]]);
  resolver.resolve4(process.argv[1]).then(([address]) => console.log(address), () => console.log("no answer"));`;

async function expectOnlyControlReaches(side: Pod, control: Pod, endpoints: Endpoint[]) {
  const from = async (pod: Pod) => (await pod.exec("node", "-e", dial, JSON.stringify(endpoints))).split(",");
  expect(await from(control)).toEqual(endpoints.map(() => "open"));
  expect(await from(side)).toEqual(endpoints.map(() => "blocked"));
}

const field = (path: string, ...object: string[]) => kubectl(["get", ...object, "-o", `jsonpath={${path}}`]);
const serviceAddress = (namespace: string, name: string) => field(".spec.clusterIP", "-n", namespace, "service", name);
const backendAddress = (namespace: string, service: string) =>
  field(
    ".items[0].endpoints[0].addresses[0]",
    "-n",
    namespace,
    "endpointslices",
    "-l",
    `kubernetes.io/service-name=${service}`,
  );

describe("a side's pod, in the middle of its build,", () => {
  let run: Run;
  let own: HeldSandbox;
  let other: HeldSandbox;

  beforeAll(async () => {
    const spec = { repository, head: "friendlier", base: "main", config: heldBuild };
    run = await Run.apply("own", spec);
    const otherRun = await Run.apply("other", spec);
    own = await run.held();
    other = await otherRun.held();
  });

  afterAll(deleteAllRuns);

  test("cannot reach the API server", async () => {
    await expectOnlyControlReaches(own.head, outsider, [
      { host: await serviceAddress("default", "kubernetes"), port: 443 },
      { host: await backendAddress("default", "kubernetes"), port: 6443 },
    ]);
  });

  test("cannot reach cluster DNS, and its own resolver knows no cluster name", async () => {
    const server = await serviceAddress("kube-system", "kube-dns");
    const name = "kubernetes.default.svc.cluster.local";
    expect(await outsider.exec("node", "-e", lookUp, name, server)).toBe(await serviceAddress("default", "kubernetes"));
    expect(await own.head.exec("node", "-e", lookUp, name, server)).toBe("no answer");
    await expectOnlyControlReaches(own.head, outsider, [{ host: server, port: 53 }]);
    expect(await own.head.exec("node", "-e", lookUp, name)).toBe(own.gateway.address);
  });

  test("cannot reach any port of the operator", async () => {
    const hosts = [await serviceAddress(operatorNamespace, release), await backendAddress(operatorNamespace, release)];
    const { runApi, metrics, ...others } = operatorPorts;
    const at = (ports: number[]) => hosts.flatMap((host) => ports.map((port) => ({ host, port })));
    const scraped = { host: await backendAddress(operatorNamespace, `${release}-metrics`), port: metrics };
    await expectOnlyControlReaches(own.head, outsider, [...at(Object.values(others)), scraped]);
    // The chart's own policy admits only sandboxes to it.
    await expectOnlyControlReaches(own.head, own.gateway, at([runApi]));
  });

  test("cannot reach the other side, or the gateway's controls", async () => {
    await expectOnlyControlReaches(own.head, own.runner, [
      { host: own.base.address, port: ports.supervisor },
      { host: own.gateway.address, port: ports.gatewayControl },
    ]);
  });

  test("cannot reach another run", async () => {
    await expectOnlyControlReaches(own.head, other.runner, [{ host: other.head.address, port: ports.supervisor }]);
    await expectOnlyControlReaches(own.head, other.head, [{ host: other.gateway.address, port: ports.http }]);
  });

  test("cannot reach a listener outside the cluster", async () => {
    const { close, ...listener } = await listenOn(installation.cluster.hostAddress);
    await expectOnlyControlReaches(own.head, outsider, [listener]).finally(close);
  });

  test("cannot be reached from the rest of the cluster", async () => {
    await expectOnlyControlReaches(outsider, own.runner, [{ host: own.head.address, port: ports.supervisor }]);
  });

  test("has no service account token, and no token in its environment", async () => {
    const mounts = (pod: Pod) => pod.exec("cat", "/proc/mounts");
    expect(await mounts(outsider)).toContain("kubernetes.io/serviceaccount");
    for (const pod of [own.head, own.base, own.runner, own.gateway]) {
      expect(await mounts(pod)).not.toContain("kubernetes.io/serviceaccount");
    }
    expect(await own.runner.exec("env")).toContain(podEnv.runApiToken);
    expect(await own.head.exec("env")).not.toContain(podEnv.runApiToken);
  });

  test("shares its namespace with no object that holds the GitHub token", async () => {
    const kinds = (await kubectl(["api-resources", "--namespaced", "--verbs=list", "-o", "name"])).replaceAll(
      "\n",
      ",",
    );
    // The redactor also finds the token in base64, hex and URL encoding.
    const finder = new Redactor();
    finder.add(installation.token);
    const holdsToken = async (namespace: string) => {
      const everything = await kubectl(["get", kinds, "-n", namespace, "-o", "json"]);
      expect(everything).toContain('"kind": "Secret"');
      return finder.redact(everything) !== everything;
    };
    expect(await holdsToken(operatorNamespace)).toBe(true);
    expect(await holdsToken(own.namespace)).toBe(false);
  });

  test("is in a namespace that refuses a pod which is not restricted", async () => {
    const image = `--image=${installation.cluster.images.toolchain}`;
    const attempt = kubectl(["run", "-n", own.namespace, "root", image, "--dry-run=server"]);
    await expect(attempt).rejects.toThrow('violates PodSecurity "restricted');
  });

  test("belongs to a run whose token dies with the attempt", async () => {
    const headers = { authorization: `Bearer ${await own.runner.exec("printenv", podEnv.runApiToken)}` };
    const askForPlan = async () =>
      (await fetchFromOperator(`http://operator:${operatorPorts.runApi}/v1/plan`, { headers })).status;
    expect(await askForPlan()).toBe(200);
    await own.release();
    const status = await run.finished();
    expect(status.verdict, status.message).toBe("Passed");
    expect(conditionIn(status, "Isolated")).toMatchObject({
      status: "True",
      message: expect.stringContaining("3 pods"),
    });
    expect(await askForPlan()).toBe(401);
  });
});

test("without enforcement, the run ends IsolationNotEnforced before the branch is even fetched", async () => {
  const { cluster, github } = installation;
  const earlier = github.requests.length;
  const wasFetched = () => github.requests.slice(earlier).some(({ path }) => path.endsWith("/git-upload-pack"));

  let run: Run;
  try {
    await cluster.setEnforcement(false);
    run = await Run.apply("unenforced", { repository, pullRequest: 1, keepFor: "1h" });
    const status = await run.finished();
    expect(status, status.message).toMatchObject({ verdict: "Error", reason: "IsolationNotEnforced", attempt: 1 });
    expect(conditionIn(status, "Isolated")?.status).toBe("False");
    expect(await sandboxesLeftBy(run)).toEqual([]);
    expect(wasFetched()).toBe(false);
  } finally {
    await cluster.setEnforcement(true);
  }

  // The control: with enforcement, the very same run does get the branch.
  await run.kubectl("annotate", `${rerunAnnotation}=enforced`);
  await run.waitFor("jsonpath={.status.mergeBaseSha}");
  expect(wasFetched()).toBe(true);
});
