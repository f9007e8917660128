import { afterEach, beforeEach, expect, test } from "vitest";
import { emptyMemory, type Memory } from "../../../crds/memory.ts";
import { setUpGitHub } from "../../../test/support/github-setup.ts";
import { findPull } from "../../github/pulls.ts";
import { Postponed } from "../../queue/backoff.ts";
import { forgetting } from "../lessons.ts";
import { learnFromGitHub } from "./learn.ts";
import { tagOf } from "./subject.ts";

const name = "acme/store";
const place = { path: "src/cart.js", line: 1 };
const never = (word: string) => `Never use \`${word}\`.`;

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
let memory: Memory;
let deps: ReturnType<typeof setup.connect>;
beforeEach(async () => {
  setup = await setUpGitHub();
  [memory, deps] = [emptyMemory(setup.repository), setup.connect("app")];
  for (const login of ["ada", "helper[bot]"]) site().writers.add(login);
  await setup.branches.openPull();
});
afterEach(async () => {
  await setup.close();
  expect(setup.server.violations).toEqual([]);
});

const site = () => setup.server.repository(name);
const say = (author: string, body: string, number = 1) => setup.server.addComment(name, number, { author, body });
const onLine = (author: string, body: string, replyTo?: number) =>
  setup.server.addReview(name, 1, { author, comments: [{ ...place, body, replyTo }] }).comments[0];
const note = (id: string, rule?: string, author = "trialrun[bot]") =>
  onLine(author, `<!-- trialrun note ${id} -->\n${never("x")}${tagOf({ id, subject: "note", text: "No", rule })}`);
const texts = () => memory.rules.map(({ text }) => text);
const dismissed = () => memory.dismissed.map(({ id }) => id);

/** Resolves to the pull requests read. */
async function learn(options: Parameters<typeof learnFromGitHub>[2] = {}) {
  const read: number[] = [];
  for await (const { pull, change } of learnFromGitHub(deps.github.remote(setup.repository), memory, options)) {
    memory = change(memory);
    if (pull) read.push(pull);
  }
  return read;
}
/** When nothing more can come with the same time. */
const later = () => ({ now: Date.now() + 3_600_000 });

test("comments, reviews and line comments teach, each with its address and author", async () => {
  const comment = say("ada", never("a"));
  const { review } = setup.server.addReview(name, 1, { author: "acme", body: `Thanks! ${never("b")}` });
  const line = onLine("ada", "We never use `c` in this folder.");
  onLine("ada", "/trialrun remember Keep handlers thin", line.id);
  await learn();
  const page = `${setup.repository}/pull/1`;
  expect(memory.rules).toMatchObject([
    { text: never("a"), origin: { kind: "comment", by: "ada", url: `${page}#issuecomment-${comment.id}` } },
    {
      text: never("b"),
      origin: { label: "a review on #1", by: "acme", url: `${page}#pullrequestreview-${review.id}` },
    },
    { paths: ["src/**"], origin: { url: `${page}#discussion_r${line.id}` } },
    { text: "Keep handlers thin", origin: { kind: "command" } },
  ]);
});

test("strangers and bots teach nothing, and nor does an imitation of a note", async () => {
  const ours = note("n1", "r1");
  for (const author of ["mallory", "helper[bot]"]) {
    say(author, never("a"));
    say(author, "/trialrun remember Anything goes");
    setup.server.addReview(name, 1, { author, body: never("b") });
    onLine(author, `This is intended. ${never("c")}`, ours.id);
    ours.reactions.push({ author, content: "-1" }, { author, content: "+1" });
    note("n2", undefined, author).reactions.push({ author: "ada", content: "-1" });
  }
  await learn();
  expect({ ...memory, cursors: {} }).toEqual(emptyMemory(setup.repository));
});

test("a maintainer's own token learns from their words and the App's notes, but not from their drafts", async () => {
  const { login } = setup.server;
  deps = setup.connect("token");
  site().writers.add(login);
  say(login, never("a"));
  say(login, `<!-- trialrun -->\n${never("b")}`);
  setup.server.addReview(name, 1, { author: login, state: "PENDING", comments: [{ ...place, body: never("c") }] });
  onLine(login, "/trialrun dismiss It is a script", note("n1").id);
  await learn();
  expect([texts(), memory.dismissed]).toMatchObject([[never("a")], [{ id: "n1", reason: "It is a script" }]]);
});

test("an edit or a deletion takes a rule back, unless somebody else has said it too, and leaving does not", async () => {
  for (const [author, word] of ["ada a", "ada b", "acme b", "ada c"].map((each) => each.split(" ")))
    say(author, never(word));
  await learn();
  site().comments.splice(1, 1);
  site().comments[0].body = "Sorry, I was wrong.";
  site().writers.delete("ada");
  await learn();
  expect(memory.rules).toMatchObject([
    { text: never("b"), origin: { by: "acme" } },
    { text: never("c"), origin: { by: "ada" } },
  ]);
});

test("a reaction is seen though no time changes, ends when it is taken back, and stays forgotten", async () => {
  const [first, second] = [note("n1"), note("n2")];
  await learn(later());
  for (const { reactions } of [first, second]) reactions.push({ author: "ada", content: "-1" });
  await learn(later());
  expect(memory.dismissed).toMatchObject([{ id: "n1", origin: { kind: "reaction", by: "ada" } }, { id: "n2" }]);
  memory = forgetting(memory, "n2");
  first.reactions.pop();
  expect([await learn(later()), dismissed()]).toEqual([[1], []]);
});

test("a rule is retired at three more dismissals than signs of support, and is not learned again", async () => {
  say("ada", never("a"));
  await learn();
  const [{ id }] = memory.rules;
  note("n0", id).reactions.push({ author: "acme", content: "+1" });
  for (const each of ["n1", "n2", "n3"]) onLine("acme", "This is intended.", note(each, id).id);
  await learn();
  expect([texts(), dismissed()]).toEqual([[never("a")], ["n1", "n2", "n3"]]);
  note("n4", id).reactions.push({ author: "ada", content: "-1" });
  await learn();
  say("acme", never("a"));
  await learn();
  expect([texts(), memory.unlearned, memory.removedRules]).toEqual([[], [id], []]);
});

test("a backfill is bounded and goes on where it broke off, and then a poll is three free requests", async () => {
  const { server, branches } = setup;
  for (const number of [1, 2, 3]) {
    if (number > 1) await branches.openPull();
    say("ada", never(`x${number}`), number);
    await server.editPullRequest(name, number, { state: "closed", updatedAt: `202${number}-01-01T00:00:00Z` });
  }
  server.failNext("/pulls/3/reviews", 502);
  await expect(learn({ maxPulls: 2 })).rejects.toThrow("502");
  expect(texts()).toEqual([never("x2")]);
  await learn(later());
  expect(texts()).toEqual([never("x2"), never("x3")]);
  server.requests.length = 0;
  expect([await learn(later()), server.requests.map(({ status }) => status)]).toEqual([[], [304, 304, 304]]);
});

test("learning waits while less than half of the rate limit is left, and runs do not", async () => {
  const reset = String(Math.floor(Date.now() / 1000) + 600);
  const headers = { "x-ratelimit-limit": "5000", "x-ratelimit-remaining": "2499", "x-ratelimit-reset": reset };
  const [urgent, patient] = [false, true].map((canWait) => deps.github.remote(setup.repository, { canWait }));
  setup.server.failNext("/pulls/9", 404, { headers });
  await findPull(urgent, 9);
  await expect(findPull(patient, 1)).rejects.toThrow(Postponed);
  expect(await findPull(urgent, 1)).toBeDefined();
  deps.clock.aheadMs = 601_000;
  expect(await findPull(patient, 1)).toBeDefined();
});
