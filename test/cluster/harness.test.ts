// The product's isolation tests prove something only if the test cluster really enforces policies.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectCluster } from "./harness/index.ts";
import { listenOn, type Probe, startProbe } from "./harness/probe.ts";
import { waitUntil } from "./harness/wait.ts";

const cluster = await connectCluster();
const listener = await listenOn(cluster.hostAddress);
const namespaces = { open: `harness-open-${process.pid}`, denied: `harness-denied-${process.pid}` };
let open: Probe;
let denied: Probe;

const get = async (...args: string[]) => JSON.parse(await cluster.kubectl(["get", ...args, "-o", "json"]));
const apiService = await get("-n", "default", "service/kubernetes");
const apiEndpoints = await get("-n", "default", "endpointslice/kubernetes");
const dnsService = await get("-n", "kube-system", "service/kube-dns");

const dials = (host: string, port: number) => (probe: Probe) => probe.reaches({ host, port });

const lookUp = `new dns.Resolver({ timeout: 2000, tries: 1 })
  .resolve4("kubernetes.default.svc.cluster.local", (error, found) => console.log(error?.code ?? found[0]))`;

const targets = Object.entries({
  "the API server's Service": dials(apiService.spec.clusterIP, 443),
  "the API server's node": dials(apiEndpoints.endpoints[0].addresses[0], apiEndpoints.ports[0].port),
  "cluster DNS over TCP": dials(dnsService.spec.clusterIP, 53),
  "cluster DNS over UDP": async (probe: Probe) =>
    (await probe.exec("node", "-e", lookUp)) === apiService.spec.clusterIP,
  "a listener on the host": dials(listener.host, listener.port),
});

beforeAll(async () => {
  open = await startProbe(namespaces.open, cluster.images.toolchain, "open");
  denied = await startProbe(namespaces.denied, cluster.images.toolchain, "denied");
});

afterAll(async () => {
  listener.close();
  await cluster.setEnforcement(true);
  await cluster.kubectl(["delete", "namespace", "--wait=false", ...Object.values(namespaces)]);
});

describe.each([
  { when: "as the cluster starts", enforce: undefined, blocked: true },
  { when: "with enforcement off", enforce: false, blocked: false },
  { when: "with enforcement on again", enforce: true, blocked: true },
])("$when", ({ enforce, blocked }) => {
  beforeAll(async () => {
    // An enforcer learns of a new pod a moment late. After setEnforcement, no such wait is allowed.
    if (enforce === undefined) await waitUntil("the policy holds", async () => !(await denied.reaches(listener)));
    else await cluster.setEnforcement(enforce);
  });

  test.each(targets)(`deny-all ${blocked ? "blocks" : "does not block"} %s`, async (_, isReachedFrom) => {
    expect(await isReachedFrom(denied)).toBe(!blocked);
    expect(await isReachedFrom(open), "the control, which has no policy").toBe(true);
  });
});
