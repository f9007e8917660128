import { expect, test, vi } from "vitest";
import { relayedHeader } from "../../crds/run-api.ts";
import { DownloadRefused } from "../../lib/outbound.ts";
import { operatorRelay } from "./operator-relay.ts";
import { startGateway, startUpstream } from "./test-support.ts";

const relayed = { [relayedHeader]: "1" };

/** Through an operator that gives these answers in turn. */
async function download(...answers) {
  const operator = await startUpstream((_request, response) => answers.shift()(response));
  const request = { method: "GET", url: new URL("https://registry.example/left-pad"), headers: new Headers() };
  return operatorRelay(operator.origin, "token")(request, "admin");
}

test("a download waits while the operator, and then its store, is away", async () => {
  const reply = await download(
    (response) => response.destroy(),
    (response) => response.writeHead(503).end(),
    (response) => response.writeHead(200, relayed).end("file"),
  );
  expect(await reply.text()).toBe("file");
});

test("a registry's own 503 is passed on, and a refusal is final", async () => {
  const asIfMended = (response) => response.writeHead(200, relayed).end();
  expect((await download((response) => response.writeHead(503, relayed).end(), asIfMended)).status).toBe(503);
  await expect(download((response) => response.writeHead(403).end(), asIfMended)).rejects.toThrow(DownloadRefused);
});

test("a download that waits for the operator is on record as failed until it comes, since its client may give up", async () => {
  let isAway = true;
  const operator = await startUpstream((_request, response) =>
    isAway ? response.writeHead(503).end() : response.writeHead(200, relayed).end("file"),
  );
  const { client, send, side } = await startGateway({ relay: operatorRelay(operator.origin, "token") });
  await client.openDownloads({ registries: [], adminHosts: ["registry.example"], configHosts: [] });
  const reply = send("http://registry.example/left-pad");
  await vi.waitUntil(() => operator.requests.length > 1, { timeout: 60_000 });
  isAway = false;
  await reply;
  const call = { host: "registry.example", request: "GET /left-pad" };
  expect(side.callsSince(0)).toMatchObject([
    { ...call, outcome: "download-failed" },
    { ...call, outcome: "downloaded" },
  ]);
});
