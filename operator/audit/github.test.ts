import { afterEach, beforeEach, expect, test } from "vitest";
import { watchSpecSchema } from "../../crds/watched-repository.ts";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { findPull } from "../github/pulls.ts";
import { tagOf } from "../memory/feedback/subject.ts";
import { learn } from "../memory/learner.ts";
import { externalIdOf } from "../publish/check.ts";
import { someFinding, someRun, someWatchRecord } from "../test-support.ts";
import { obeyCommands } from "../watcher/obey.ts";
import { pressRerun } from "../watcher/rerun-button.ts";
import { syncPull } from "../watcher/sync.ts";

const name = "acme/store";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
let deps: ReturnType<typeof setup.connect>;
beforeEach(async () => {
  setup = await setUpGitHub();
  deps = setup.connect("app");
  setup.server.repository(name).writers.add("ada");
});
afterEach(async () => {
  await setup.close();
  expect(setup.server.violations).toEqual([]);
});

/** Takes the entries since the last call. */
const news = () =>
  deps.audit.entries
    .splice(0)
    .map(({ action, actor, details }) => ({ action, by: actor.name ?? actor.via, ...details }));

test("each command is recorded with its author, and so is each refusal", async () => {
  const { number, headSha } = await setup.branches.openPull();
  const remote = deps.github.remote(setup.repository);
  const pull = { ...(await findPull(remote, number)), isFork: true };
  let record = someWatchRecord();
  async function command(text: string, author = "ada") {
    setup.server.addComment(name, number, { author, body: `/trialrun ${text}` });
    record = await obeyCommands(remote, { pull, record, run: undefined, findings: [someFinding()], now: 0 }, deps);
    return news();
  }
  const { id } = someFinding();

  expect(await command("approve", "mallory")).toMatchObject([{ action: "refused", by: "mallory", command: "approve" }]);
  expect(await command("approve 1234")).toMatchObject([{ action: "refused", by: "ada" }]);
  expect(await command(`approve ${headSha}`)).toMatchObject([{ action: "approved", by: "ada", head: headSha }]);
  expect(await command("again")).toMatchObject([{ action: "started", by: "ada", cause: "command" }]);
  expect(await command("keep 1h")).toMatchObject([{ action: "changed", keepFor: "3600s" }, { action: "started" }]);
  expect(await command(`dismiss ${id} It is meant`)).toMatchObject([
    { action: "dismissed", by: "ada", id, text: "It is meant" },
    { action: "changed", by: "ada", what: "memory", change: "added", id },
  ]);
  expect(await command(`forget ${id}`, "acme")).toMatchObject(
    ["pull-request", "memory"].map((what) => ({ action: "changed", by: "acme", what, change: "removed", id })),
  );
  expect(await command("remember Never use `fs`")).toMatchObject([{ by: "ada", kind: "rule", text: "Never use `fs`" }]);
  expect(await command("rules")).toMatchObject([{ action: "viewed", by: "ada" }]);
});

test("a dismissal by a reply or a reaction is recorded once", async () => {
  const { number } = await setup.branches.openPull();
  const onLine = (author: string, body: string, replyTo?: number) =>
    setup.server.addReview(name, number, { author, comments: [{ path: "cart.js", line: 1, body, replyTo }] })
      .comments[0];
  const note = (id: string) =>
    onLine("trialrun[bot]", `<!-- trialrun note ${id} -->\nNo${tagOf({ id, subject: "note", text: "No" })}`);
  onLine("ada", "This is intended.", note("1111111111").id);
  note("2222222222").reactions.push({ author: "acme", content: "-1" });
  for (const _ of [1, 2]) await learn(setup.repository, deps, () => {});
  expect(news()).toMatchObject([
    { action: "dismissed", by: "ada", cause: "reply", id: "1111111111" },
    { action: "dismissed", by: "acme", cause: "reaction", id: "2222222222" },
  ]);
});

test("a new head is recorded with its pusher, or else with the pull request's author as such", async () => {
  const { number, head, headSha } = await setup.branches.openPull({}, { author: "grace" });
  const watched = {
    kind: "WatchedRepository",
    metadata: someRun().metadata,
    spec: watchSpecSchema.parse({ repository: setup.repository }),
  };
  let run;
  const kube = {
    find: async () => run,
    ensure: async (_, made) => (run = { ...made, status: {} }),
    jsonPatch: async (_, [, { value }]) => (run.spec = value),
  };
  const sync = () => syncPull(watched, number, { ...deps, kube }, () => {}).then(news);

  expect(await sync()).toMatchObject([{ action: "started", by: "acme", actorIs: "pusher", head: headSha }]);
  expect(await sync()).toEqual([]);
  await setup.branches.push(head);
  setup.server.failNext(/^GET .*\/activity/, 403);
  expect(await sync()).toMatchObject([{ action: "started", by: "grace", actorIs: "author" }]);
});

test("the re-run button is recorded with who pressed it", async () => {
  const conditions = [{ type: "Published", status: "True" }];
  const run = someRun({ repository: setup.repository }, { attempt: 1, headSha: "abc", conditions });
  const kube = { list: async () => [run], mergePatch: async () => {} };
  const press = { repository: setup.repository, sha: "abc", externalId: externalIdOf(run), delivery: "1" };
  for (const sender of ["mallory", "ada"]) await pressRerun({ ...press, sender }, { ...deps, kube });
  expect(news()).toMatchObject([
    { action: "refused", by: "mallory" },
    { action: "started", by: "ada", cause: "button" },
  ]);
});
