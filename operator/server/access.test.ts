import { expect, test } from "vitest";
import { accessServer } from "./access.ts";
import { signedUrl } from "./links.ts";
import { someRunApi } from "./test-support.ts";

const trees = { headTree: "a".repeat(40), baseTree: "b".repeat(40) };

async function setUp() {
  const api = await someRunApi({}, { upload: trees });
  const call = (path: string, init?: RequestInit, url = signedUrl(api, "access", api.id)) =>
    accessServer(api).request(url + path, init);
  return { api, call };
}

test("the log is redacted and read from an offset, and a link to the evidence does not open it", async () => {
  const { api, call } = await setUp();
  api.redactor.add("a-loaded-secret");
  await api.runner("POST", "/v1/log", [{ from: "head", text: "é a-loaded-secret" }]);
  const first = await (await call("/log")).text();
  expect(JSON.parse(first)).toEqual({ from: "head", text: "é [redacted]" });
  await api.runner("POST", "/v1/log", [{ from: "run", text: "next" }]);
  expect(await (await call(`/log?offset=${Buffer.byteLength(first)}`)).json()).toEqual({ from: "run", text: "next" });
  expect((await call("/log", {}, signedUrl(api, "evidence", api.id).replace("/evidence/", "/access/"))).status).toBe(
    404,
  );
});

test("an upload is taken only when the run has asked for one, and reaches the runner", async () => {
  const { api, call } = await setUp();
  const upload = async () => (await call("/upload", { method: "PUT", body: "PACK" })).status;
  expect(await upload()).toBe(409);
  await api.files.wantedUpload.write({ run: "team/store", trees });
  expect([await upload(), api.changed]).toEqual([204, ["team/store"]]);
  expect(await (await api.runner("GET", "/v1/upload")).text()).toBe("PACK");
});
