import { expect, test } from "vitest";
import { relayedHeader } from "../../crds/run-api.ts";
import { DownloadRefused } from "../../lib/outbound.ts";
import { operatorRelay } from "./operator-relay.ts";
import { startUpstream } from "./test-support.ts";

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
