import { expect, test } from "vitest";
import { connect, notesApp, notesServer } from "../support/mcp.ts";
import { createProject, temporaryFolder } from "../support/project.ts";

const emptyNote = { request: "POST /notes", json: {} };
const broken = { "server.js": notesServer("body.text.trim()") };

test("a proof confirms a failure with no change, and tells an old one from a mended one and from steps that hold", async () => {
  const project = await createProject({ ...notesApp(), ...broken });
  const { call } = await connect(project.dir);
  await call("open_session");
  await call("perform", { steps: [{ request: "GET /" }, emptyNote] });
  const name = "a note needs no text";
  const alone = await call("prove", { name });
  expect(alone).toMatchObject({ proof: "confirmed", findings: [{ replays: { head: { failed: 5, total: 5 } } }] });

  await project.write({ "other.js": "" });
  const old = await call("prove", { name });
  expect(old).toMatchObject({ proof: "preexisting", findings: [{ kind: "server-error", blocking: false }] });
  expect(await call("prove", { name, lastStep: 1 })).toMatchObject({ proof: "held", findings: [] });

  await project.write(notesApp());
  expect(await call("replay", { id: old.findings[0].id })).toMatchObject({ replay: "passed" });
  const replays = { head: { failed: 0, total: 5 }, base: { failed: 5, total: 5 } };
  expect(await call("prove", { name })).toMatchObject({ proof: "fixed", findings: [{ replays }] });
});

test("an agent's own expectation never blocks, a miss is left out, and the finding has its screenshot", async () => {
  const project = await createProject(notesApp(), {
    "server.js": notesServer().replace("state.notes.length + ", "9 + "),
  });
  const { call } = await connect(project.dir);
  await call("open_session");
  expect((await call("perform", { steps: [{ visit: "/" }, { click: "Nowhere" }] })).text).toContain("step 2 could not");
  await call("perform", { steps: [{ expect: { text: "0 kept" } }] });

  const { proof, findings, text } = await call("prove", { name: "a new list is empty" });
  expect([proof, findings]).toMatchObject(["introduced", [{ kind: "broken-expectation", blocking: false }]]);
  expect(text).not.toContain("Nowhere");
  expect((await call("get_finding", { id: findings[0].id })).image).toMatchObject({ mimeType: "image/png" });
});

test("a finding of another commit is replayed there until it is checked out, and from a file too", async () => {
  const project = await createProject(notesApp([emptyNote]));
  await project.commit(broken);
  await project.git("checkout", "--quiet", "main");
  const { call } = await connect(project.dir);
  const [{ id }] = (await call("run", { head: "change" })).findings;
  expect(await call("replay", { id })).toMatchObject({
    replay: "failed",
    text: expect.stringContaining("Check it out"),
  });

  await project.git("checkout", "--quiet", "change");
  const file = /reproduction, whose.*?<data>\n(.*)<\/data>/s.exec((await call("get_finding", { id })).text)[1];
  await project.commit({ ...notesApp([emptyNote]), "kept.yaml": file.replace(/^\| /gm, "") });
  expect(await call("replay", { id })).toMatchObject({ replay: "passed" });
  expect(await call("replay", { file: "kept.yaml", head: "HEAD~" })).toMatchObject({ replay: "failed" });
});

test("a pull request is run, replayed and opened without being checked out, and a project reviewed whole", async () => {
  const origin = await createProject(notesApp([emptyNote]));
  await origin.git("update-ref", "refs/pull/7/head", await origin.commit(broken));
  await origin.git("checkout", "--quiet", "main");
  const clone = await temporaryFolder();
  await origin.git("clone", "--quiet", "--no-local", "--single-branch", ".", clone);
  const { call } = await connect(clone);

  const { verdict, findings } = await call("run", { pr: 7 });
  expect(verdict).toBe("Failed");
  expect(await call("replay", { id: findings[0].id })).toMatchObject({ replay: "failed" });
  await call("open_session", { pr: 7 });
  expect((await call("perform", { steps: [emptyNote] })).steps).toMatchObject([{ failures: ["server-error"] }]);

  expect(await call("run", { all: true })).toMatchObject({ verdict: "Passed" });
  const review = await (await connect(origin.dir)).call("run", { all: true, head: "change" });
  expect(review).toMatchObject({ verdict: "Failed", findings: [{ blocking: true }] });
});
