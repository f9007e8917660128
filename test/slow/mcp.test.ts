import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema } from "../../crds/config.ts";
import { connect, notesApp, notesServer } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";

const broken = { "server.js": notesServer("body.text.trim()") };
const mended = { "server.js": notesServer("body.text?.trim()") };
const emptyNote = { request: "POST /notes", json: {} };
const proven = { kind: "server-error", attribution: "introduced", blocking: true };
const counts = { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } };

test("the official client runs a change, reads its finding, and replays it before and after a mend", async () => {
  const project = await createProject(notesApp([emptyNote]), broken);
  const { call, callOnce, client, leftovers, protocolErrors } = await connect(project.dir);

  const { job, text } = await callOnce("run", { waitSeconds: 0 });
  expect(text).toMatch(/^STILL RUNNING/);
  const progress = [];
  const run = await call("wait", { job }, { onprogress: ({ message }) => progress.push(message) });
  expect(run).toMatchObject({ verdict: "Failed", score: 2, findings: [{ ...proven, replays: counts }] });
  expect(progress).toContainEqual(expect.stringMatching(/^Replaying/));

  const [{ id }] = run.findings;
  expect((await call("list_findings")).text).toContain(`${id}: blocking; introduced; server-error`);
  expect((await call("get_finding", { id })).text).toContain("location: <data>server.js:9");
  expect(await call("replay", { id })).toMatchObject({ replay: "failed", text: expect.stringContaining("TypeError") });
  await project.write(mended);
  expect(await call("replay", { id })).toMatchObject({ replay: "passed" });

  await client.close();
  expect(protocolErrors).toEqual([]);
  await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
});

test("in a live session, an agent with no model key finds a fault, proves it, and sees its mend", async () => {
  const project = await createProject(notesApp(), broken);
  const { call, client, leftovers, protocolErrors } = await connect(project.dir);

  expect(await call("open_session")).toMatchObject({ session: "session-1" });
  const performed = await call("perform", { steps: [emptyNote] });
  expect(performed.steps).toEqual([{ number: 1, blocked: false, failures: ["server-error"] }]);
  expect((await call("look", { at: "logs" })).text).toContain("server.js:9");

  const proof = await call("prove", { name: "a note needs no text" });
  expect(proof).toMatchObject({ proof: "introduced", findings: [{ ...proven, replays: counts }] });
  const pasted = parse(/for trialrun.yaml.*?<data>\n(.*)<\/data>/s.exec(proof.text)[1].replace(/^\| /gm, ""));
  expect(configSchema.parse(pasted).workflows).toEqual([{ name: "a note needs no text", steps: [emptyNote] }]);

  await project.write(mended);
  const again = await call("restart_session", { repeat: true });
  expect(again).toMatchObject({ text: expect.stringContaining("a new build"), steps: [{ failures: [] }] });
  const page = await call("perform", { steps: [{ visit: "/" }, { expect: { text: "1 kept" } }] });
  expect(page.text).toMatch(/no check failed.*heading "Notes"/s);
  const { image } = await call("look", { at: "screenshot" });
  expect(Buffer.from(image.data, "base64").subarray(1, 4).toString()).toBe("PNG");

  await client.close();
  expect(protocolErrors).toEqual([]);
  await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
});
