import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { findPull } from "../github/pulls.ts";
import { commandIn } from "../memory/feedback/command.ts";
import { headSha, somePull, someRun, someWatchRecord } from "../test-support.ts";
import { answer } from "./commands.ts";
import { obeyCommands } from "./obey.ts";

const hourMs = 3_600_000;
const say = (body: string, situation = {}) =>
  answer(commandIn(body), {
    comment: { id: 9, author: "ada" },
    pull: somePull(),
    record: someWatchRecord(),
    findings: [
      { id: "0123456789", kind: "crash" },
      { id: "aaaaaaaaaa", kind: "build-failure" },
    ],
    now: hourMs,
    ...situation,
  });

test.for([
  ["/trialrun", { rerun: "comment-9", forcedSha: headSha }],
  ["  /Trialrun\u00a0AGAIN \r\nIt timed out.", { rerun: "comment-9" }],
  ["/trialrun keep 2h", { keep: { sha: headSha, keepFor: "7200s" }, rerun: "comment-9" }],
  [
    "/trialrun dismiss `0123456789` It is  meant",
    { dismissed: [{ id: "0123456789", by: "ada", reason: "It is meant" }] },
  ],
] as const)("%j is carried out", ([body, changes]) => {
  expect(say(body)).toMatchObject(changes);
});

test.for([
  ["/trialrun aprove", 'Did you mean "approve"?'],
  ["/trialrun constructor", "There is no command"],
  ["/trialrun approve", "Only a commit from a fork"],
  ["/trialrun keep 2 hours", "Give a time"],
  ["/trialrun keep 169h", "168h"],
  ["/trialrun dismiss 0123456789", "a reason"],
  ["/trialrun dismiss aaaaaaaaaa meant", "cannot be dismissed"],
  ["/trialrun dismiss @all meant", "No finding `@all`"],
] as const)("%j is answered with %j", ([body, text]) => {
  expect(say(body)).toContain(text);
});

test("keep counts from now for a head that is up, and runs nothing again", () => {
  const run = someRun({ head: headSha, keepFor: "2h" }, { completionTime: new Date(0).toISOString() });
  expect(say("/trialrun keep 2h", { run })).toEqual({ keep: { sha: headSha, keepFor: "10800s" } });
});

test.for([
  ["", { sha: headSha, hasMoved: false }, true],
  [headSha.slice(0, 7), { sha: headSha, hasMoved: false }, true],
  [headSha, { sha: headSha, hasMoved: true }, true],
  ["", { sha: headSha, hasMoved: true }, false],
  [headSha.slice(0, 7), { sha: headSha, hasMoved: true }, false],
  ["", { sha: "c".repeat(40), hasMoved: false }, false],
  ["", undefined, false],
  ["c".repeat(40), { sha: headSha, hasMoved: false }, false],
] as const)("approve %j, when %j was asked about, approves the head: %s", ([named, asked, approves]) => {
  const result = say(`/trialrun approve ${named}`, {
    pull: somePull({ isFork: true }),
    record: someWatchRecord({ asked }),
  });
  expect(result).toEqual(
    approves ? expect.objectContaining({ approvedSha: headSha }) : expect.stringContaining("Nothing was approved"),
  );
});

describe("on GitHub", () => {
  let setup: Awaited<ReturnType<typeof setUpGitHub>>;
  beforeAll(async () => {
    setup = await setUpGitHub();
  });
  afterAll(() => setup.close());

  test("only a writer's own, new comment is obeyed, and once", async () => {
    const { server, branches, repository } = setup;
    const deps = setup.connect("app");
    const remote = deps.github.remote(repository);
    const { number } = await branches.openPull();
    const write = (author: string, body: string, changes = {}) => {
      server.addComment("acme/store", number, { author, body });
      return Object.assign(server.repository("acme/store").comments.at(-1), changes);
    };
    const old = "2001-01-01T00:00:00Z";
    write("acme", "/trialrun keep 1h", { createdAt: old, updatedAt: old });
    const obeyed = write("acme", "/trialrun");
    write("mallory", "/trialrun keep 3h");
    write("acme", "/trialrun keep 4h", { updatedAt: "2999-01-01T00:00:00Z" });
    const obey = async (record) =>
      obeyCommands(remote, { pull: await findPull(remote, number), record, findings: [], now: 0 }, deps);

    server.failNext(/^POST .*\/comments$/, 502, { afterActing: true });
    await expect(obey(someWatchRecord())).rejects.toThrow("502");
    const record = await obey(someWatchRecord());
    expect([record.rerun, record.keep, obeyed.reaction]).toEqual([`comment-${obeyed.id}`, undefined, "+1"]);
    expect((await obey({ ...record, rerun: undefined })).rerun).toBeUndefined();
    expect(server.comments("acme/store", number).slice(4)).toMatchObject([{ body: expect.stringContaining("edited") }]);
    expect(deps.entries).toContainEqual(
      expect.objectContaining({ author: "mallory", msg: expect.stringContaining("Refused") }),
    );
    expect(server.violations).toEqual([]);
  });
});
