import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { planSchema } from "../../crds/run-api.ts";
import { withRule } from "../memory/lessons.ts";
import { maxGuardBytes } from "../memory/pending.ts";
import { maxRecalledBytes } from "../memory/runs.ts";
import { someSettings } from "../test-support.ts";
import { memoryUrl } from "./links.ts";
import { memoryServer } from "./memory-routes.ts";
import { someRunApi } from "./test-support.ts";

const [repository, other] = ["https://git.example/acme/store", "https://git.example/acme/other"];
const origin = { kind: "command", label: "a test" } as const;

async function taughtApi() {
  const api = await someRunApi();
  await api.store.memory.update(repository, (memory) => withRule(memory, { text: "Keep it short", origin }));
  const plan = async ({ runner } = api) => planSchema.parse(await (await runner("GET", "/v1/plan")).json());
  return { api, plan };
}

test("a plan has the memory of its own repository, with the newest guards that fit", async () => {
  const { api, plan } = await taughtApi();
  const guard = {
    kind: "crash",
    title: "It ends",
    files: [],
    reproduction: "x".repeat(maxGuardBytes),
    origin,
  } as const;
  const guards = Array.from({ length: 70 }, (_, index) => ({ ...guard, files: [], id: String(index) }));
  await api.store.memory.update(repository, (memory) => ({ ...memory, guards }));
  const { memory } = await plan();
  expect(memory.rules).toMatchObject([{ text: "Keep it short" }]);
  expect(memory.guards.map(({ id }) => id)).toEqual(
    guards.slice(-maxRecalledBytes / maxGuardBytes).map(({ id }) => id),
  );
  expect((await plan(await api.openRun("another", { repository: other }))).memory).toMatchObject({ rules: [] });
});

test("memory of a later release costs a run only the memory, and its address says why", async () => {
  const { api, plan } = await taughtApi();
  await writeFile(api.store.memory.pathOf(repository), '{"version": 2}');
  expect([(await plan()).memory, api.logged]).toMatchObject([undefined, [{ msg: "Could not read memory" }]]);
  const reply = await memoryServer(api).request(memoryUrl(api, "team", repository));
  expect([reply.status, await reply.text()]).toEqual([409, expect.stringContaining("a later release")]);
});

test("an address reads one repository's memory, for as long as its namespace may run that repository", async () => {
  const { api } = await taughtApi();
  const url = memoryUrl(api, "team", `${repository}.git`);
  const server = memoryServer(api);
  expect(await (await server.request(url)).json()).toMatchObject({ rules: [{ text: "Keep it short" }] });
  expect(memoryUrl(api, "default", repository)).toBeUndefined();

  const borrowed = url.replace(/\w+$/, memoryUrl(api, "team", other).split("/").at(-1));
  const revoked = memoryServer({ ...api, settings: someSettings({ policy: { access: [] } }) });
  const replies = [
    await server.request(borrowed),
    await server.request(url, { method: "PUT" }),
    await revoked.request(url),
  ];
  expect(replies.map(({ status }) => status)).toEqual([404, 404, 404]);
});
