import { mkdtemp } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, test, vi } from "vitest";
import { ports } from "../../crds/sandbox-pods.ts";
import { RunError } from "../../crds/verdict.ts";
import { httpOrigin, listen } from "../../lib/sockets.ts";
import { digestOf } from "../../lib/token.ts";
import { someRunApi } from "../../operator/server/test-support.ts";
import { createGatewayControl } from "../../runner/gateway/control.ts";
import { startGateway } from "../../runner/gateway/test-support.ts";
import type { ServiceSpec } from "../../runner/project/services.ts";
import { RunApiClient } from "../../runner/run-api-client.ts";
import { ClusterSandbox } from "../../runner/sandbox/cluster-sandbox.ts";
import { SideFailed } from "../../runner/sandbox/cluster-side-loss.ts";
import { createSupervisor } from "../../runner/supervisor/server.ts";

// The run API, the gateway and the supervisors are real. The test does the reconciler's part.

/** Pods have fixed ports, so they get a loopback address that no other test uses. */
const host = "127.0.7.1";
const specs = [{ name: "web" }] as ServiceSpec[];

async function setUp() {
  const operator = await someRunApi({ policy: { maxSides: 2 } }, { gatewayAddress: host });
  const { files, signer, id } = operator;
  const runApi = await listen(createServer(getRequestListener(operator.app.fetch)), { host, port: 0 });
  onTestFinished(runApi.close);
  const token = await signer.runApiToken({ ...id, role: "runner", run: "team/store" });
  const api = new RunApiClient(httpOrigin({ host, port: runApi.port }), token);
  const plan = await api.plan();
  const { gateway } = await startGateway();
  const control = createGatewayControl(gateway, digestOf(plan.gateway.token));
  onTestFinished((await listen(control, { host, port: ports.gatewayControl })).close);
  const sandbox = new ClusterSandbox(api, plan, new AbortController().signal);
  onTestFinished(() => sandbox.close());

  const asked = (name: string) => vi.waitUntil(() => files.side(name).read(), { timeout: 60_000, interval: 10 });
  const fail = async (name: string, why: string) => files.sideFailures.write({ [(await asked(name)).instance]: why });
  async function start(name: string) {
    const placing = sandbox.ensureSide(name, specs);
    const { instance, request } = await asked(name);
    const root = await mkdtemp(join(operator.dir, "pod-"));
    const { server } = createSupervisor({ root, tmp: join(root, "tmp"), tokenDigest: request.tokenDigest });
    const { close } = await listen(server, { host, port: ports.supervisor });
    onTestFinished(close);
    await files.addresses.write({ [instance]: { web: host } });
    const { services, gateway } = await placing;
    return { supervisor: services.get("web")?.supervisor, gateway, die: close };
  }
  return { sandbox, gateway, files, asked, fail, start };
}

const errorOf = (call: Promise<unknown> | undefined) => call?.catch((error) => error);

test("a dispensable side that fails to start is an ordinary error, and its name can be used again", async () => {
  const { sandbox, fail, start } = await setUp();
  const failure = errorOf(sandbox.ensureSide("agent-1", specs));
  await fail("agent-1", "It was evicted.");
  expect(await failure).toStrictEqual(new SideFailed("It was evicted."));
  await sandbox.removeSide("agent-1");
  expect(await (await start("agent-1")).supervisor?.hasProcesses()).toBe(false);
});

test("when a dispensable side dies, each call to it gives the operator's reason", async () => {
  const { fail, start } = await setUp();
  const { supervisor, die } = await start("fix");
  await die();
  const failures = [supervisor?.folders(), supervisor?.tunnel(3000), supervisor?.downloadFile("a")].map(errorOf);
  await fail("fix", "It ran out of memory.");
  for (const failure of await Promise.all(failures)) {
    expect(failure).toBeInstanceOf(SideFailed);
    expect(failure.message).toBe("It ran out of memory.");
  }
});

test("when head dies, the sandbox is lost", async () => {
  const { supervisor, die } = await (await setUp()).start("head");
  await die();
  expect(await errorOf(supervisor?.folders())).toMatchObject({ reason: "SandboxLost" });
});

test("a refusal ends the run only when the side is needed, and removing a side ends the wait for it", async () => {
  const { sandbox, asked, files } = await setUp();
  const waiting = ["agent-1", "agent-2"].map((name) => errorOf(sandbox.ensureSide(name, specs)));
  await Promise.all(["agent-1", "agent-2"].map(asked));
  expect(await errorOf(sandbox.ensureSide("fix", specs))).toBeInstanceOf(SideFailed);
  expect(await errorOf(sandbox.ensureSide("head", specs))).toBeInstanceOf(RunError);

  await Promise.all(["agent-1", "agent-2"].map((name) => sandbox.removeSide(name)));
  expect((await Promise.all(waiting))[0]).toStrictEqual(new SideFailed("Side agent-1 was removed."));
  expect(await files.sides()).toEqual([]);
});

test("a side inherits no calls from an earlier one of its name", async () => {
  const { sandbox, gateway, start } = await setUp();
  const first = await start("agent-1");
  gateway.side("agent-1").record({ from: "server", host: "api.example", request: "GET /", outcome: "unmocked" });
  expect(await first.gateway.readCalls()).toHaveLength(1);
  await Promise.all([sandbox.removeSide("agent-1"), first.die()]);
  expect(await (await start("agent-1")).gateway.readCalls()).toEqual([]);
});
