import { expect, test, vi } from "vitest";
import { publicUrl, someSite } from "../sign-on/test-support/site.ts";
import { someRun } from "../test-support.ts";

const namesIn = (page: string) => [...page.matchAll(/>team\/([\w-]+)</g)].map(([, name]) => name);

test("the list has only what the person may see, newest first, by filter and in pages", async () => {
  const site = await someSite();
  const repositories = ["acme/store", "acme/Blog.git", "vault/ledger", "acme/blog"];
  for (let number = 0; number < 10_000; number++) {
    const status = number < 9999 ? { verdict: number % 3 ? "Passed" : "Failed" } : { queuePosition: 7 };
    const run = someRun({ repository: `https://git.example/${repositories[number % 4]}` }, status);
    const creationTimestamp = new Date(number * 1000).toISOString();
    site.runs.set({ ...run, metadata: { ...run.metadata, name: `r${number}`, uid: `u${number}`, creationTimestamp } });
  }
  const shopper = site.person("shopper");
  const list = async (query = "") => (await shopper.visit(`${publicUrl}/runs?${query}`)).body;

  const first = await list();
  expect(namesIn(first).slice(0, 4)).toEqual(["r9999", "r9997", "r9996", "r9995"]);
  for (const text of ["1 to 50 of 7,500", "Place 7 in line"]) expect(first).toContain(text);
  expect(first).not.toContain("ledger");
  expect(namesIn(await list("page=2"))[0]).toBe("r9932");
  expect(namesIn(await list("page=999")).at(-1)).toBe("r0");
  const blog = await list("repository=https://git.example/acme/blog&verdict=Failed");
  expect(namesIn(blog).slice(0, 2)).toEqual(["r9993", "r9987"]);
  expect(namesIn(await list("verdict=Unfinished"))).toEqual(["r9999"]);
  expect(namesIn(await list("repository=https://git.example/vault/ledger"))).toEqual([]);
  expect(await list("page=-1")).toContain("This address cannot be read");
  expect((await site.person("visitor").visit(`${publicUrl}/runs`)).body).toContain("signOn.access");
});

test("without sign-on, the list and the audit log are closed and say how to turn it on", async () => {
  const site = await someSite(false);
  await site.addRun();
  for (const path of ["/runs", "/audit", "/audit.jsonl"])
    expect(await site.send(publicUrl + path)).toMatchObject({
      status: 404,
      body: expect.stringContaining("signOn.issuer"),
    });
});

test("without sign-on, a run's page opens by its own link alone, and gives away no URL that opens more", async () => {
  const site = await someSite(false);
  const [run, other] = [await site.addRun(), await site.addRun()];
  run.setStatus({ verdict: "Passed", previewUrl: run.preview, memoryUrl: `${publicUrl}/memory/secret` });
  for (const url of [run.page, `${run.page}/news`]) {
    const { status, body } = await site.send(url);
    expect([status, body]).toEqual([200, expect.stringContaining(new URL(run.evidence()).pathname)]);
    for (const secret of [
      site.signer.signature("access", run.id),
      site.signer.signature("preview", run.id),
      "/memory/",
    ])
      expect(body).not.toContain(secret);
    expect((await site.send(url.replace(run.id.uid, other.id.uid))).status).toBe(404);
  }
});

test("a poll brings only what is new, asks the API server once for each change, and starts again with an attempt", async () => {
  const site = await someSite(false);
  const run = await site.addRun({}, { phase: "Running" });
  const poll = async ({ version = "", attempt = 0, offset = 0 }) =>
    JSON.parse((await site.send(`${run.page}/news?version=${version}&attempt=${attempt}&offset=${offset}`)).body);
  await run.files.log.add([{ from: "run", text: "one\n" }]);
  const first = await poll({});
  await run.files.log.add([{ from: "head", text: "<two>\n" }]);
  const second = await poll(first);
  expect([second.lines, second.state]).toEqual(['<div class="side"><b>head</b> &lt;two&gt;</div>', undefined]);
  expect(site.reads).toHaveLength(1);

  run.setStatus({ attempt: 2, queuePosition: 1 });
  const files = site.store.attempt({ ...run.id, attempt: 2 });
  await files.create();
  await files.log.add([{ from: "run", text: "again" }]);
  const third = await poll(second);
  expect(third).toMatchObject({ lines: "<div>again</div>", headline: "Next in line: acme/store #1" });

  await files.log.add(Array.from({ length: 20_000 }, (_, index) => ({ from: "run", text: `line ${index}` })));
  const { lines } = await poll(third);
  expect(lines).toMatch(/^<div class="side">Lines are left out.*line 19999<\/div>$/);
  expect(lines.match(/<div/g)).toHaveLength(2000);
});

test("a run's page reads only the end of a long log, and its polls go on from there", async () => {
  const site = await someSite(false);
  const run = await site.addRun({}, { phase: "Running" });
  await run.files.log.add(
    Array.from({ length: 4000 }, (_, index) => ({ from: "run", text: `${index}`.padStart(999) })),
  );
  const read = vi.spyOn(site.store.blobs, "read");
  const { body } = await site.send(run.page);
  expect(body).toMatch(/Lines are left out.* 3999<\/div>/);
  expect(read.mock.settledResults.reduce((sum, { value }) => sum + (value?.length ?? 0), 0)).toBe(256 * 1024);

  await run.files.log.add([{ from: "run", text: "next" }]);
  const news = await site.send(`${run.page}/news?attempt=1&offset=${/data-offset="(\d+)"/.exec(body)?.[1]}`);
  expect(JSON.parse(news.body).lines).toBe("<div>next</div>");
});

test("the audit log is for auditors, as a page and as JSON lines", async () => {
  const site = await someSite();
  site.audit.entries.push({
    time: "2020-01-01T00:00:00.000Z",
    action: "started",
    actor: { via: "github", name: "old" },
  });
  site.audit.record({ action: "started", actor: { via: "github", name: "<b>new" } });
  for (const path of ["/audit", "/audit.jsonl"]) {
    expect((await site.send(publicUrl + path)).status).toBe(401);
    expect((await site.person("shopper").visit(publicUrl + path)).status).toBe(403);
  }
  const { body } = await site.person("auditor").visit(`${publicUrl}/audit`);
  expect([body.includes("&lt;b&gt;new"), body.includes(">old<")]).toEqual([true, false]);

  const headers = { authorization: `Bearer ${await site.provider.jwt("auditor")}` };
  const read = (query: string) => site.send(`${publicUrl}/audit.jsonl?${query}`, { headers });
  const lines = (await read("since=2019-12-31&action=started")).body.trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(site.audit.entries.slice(0, 2));
  expect(await read("since=yesterday")).toMatchObject({ status: 400, body: expect.stringContaining("such as 24h") });
});
