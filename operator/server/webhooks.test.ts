import { beforeEach, expect, test } from "vitest";
import { delivery, examplesOf, signed } from "../../test/support/github/deliveries.ts";
import { recordedLog } from "../../test/support/github-setup.ts";
import { createWebhookServer, maxWebhookBytes, webhookPath } from "./webhooks.ts";

const secret = "a secret of the webhook";
const inStore = { repository: { full_name: "acme/store", html_url: "https://elsewhere.example/acme/store" } };
const opened = () => delivery("pull_request.opened", { ...inStore, pull_request: { number: 7 } }, secret);

let calls: unknown[];
let heard: string[];
let recorded: ReturnType<typeof recordedLog>;
beforeEach(() => {
  [calls, heard, recorded] = [[], [], recordedLog()];
});

const post = (init: RequestInit, known = secret) =>
  createWebhookServer({
    githubUrl: "https://git.example",
    secret: async () => known,
    onPull: (...call) => calls.push(call) > 0,
    onFeedback: (repository) => heard.push(repository) > 0,
    onRerun: async (press) => String(calls.push(press)),
    log: recorded.log,
  }).request(webhookPath, init);

test.for(["pull_request", "issue_comment", "check_run", "check_suite", "ping", "push"])(
  "every published example of %s is taken",
  async (event) => {
    const examples = examplesOf(event);
    const replies = await Promise.all(examples.map((example) => post(signed(event, JSON.stringify(example), secret))));
    expect(new Set(replies.map(({ ok }) => ok))).toEqual(new Set([true]));
    if (event === "pull_request") expect(calls).toHaveLength(examples.length);
  },
);

test("an event names a pull request on the configured host, as JSON or as a form", async () => {
  const form = signed("pull_request", `${new URLSearchParams({ payload: opened().body })}`, secret);
  await post(opened());
  await post({ ...form, headers: { ...form.headers, "content-type": "application/x-www-form-urlencoded" } });
  expect(calls).toEqual([0, 1].map(() => ["https://git.example/acme/store", 7]));
});

test.for(["pull_request_review", "pull_request_review_comment"])("every %s is a cue to learn", async (event) => {
  const examples = examplesOf(event);
  for (const example of examples) await post(signed(event, JSON.stringify({ ...example, ...inStore }), secret));
  expect([calls, heard]).toEqual([[], examples.map(() => "https://git.example/acme/store")]);
});

test("of comments on a pull request, a command is obeyed and any other is a cue to learn", async () => {
  const comment = (body: string, pull_request?: object) =>
    post(
      delivery("issue_comment.created", { ...inStore, issue: { number: 7, pull_request }, comment: { body } }, secret),
    );
  await Promise.all([comment("/trialrun"), comment("> /trialrun", {}), comment("/trialrunner", {})]);
  expect([calls.length, heard.length]).toEqual([0, 2]);
  await comment("/trialrun keep 2h\r\nThanks", {});
  expect(calls).toHaveLength(1);
});

test("each of GitHub's re-run buttons is a press", async () => {
  const check_run = { external_id: "uid/1" };
  await post(delivery("check_run.completed", { check_run }, secret));
  await post(delivery("check_run.rerequested", { check_run }, secret));
  await post(delivery("check_run.requested_action", { check_run, requested_action: { identifier: "rerun" } }, secret));
  await post(delivery("check_suite.rerequested", {}, secret));
  expect(calls).toMatchObject([{ externalId: "uid/1" }, { externalId: "uid/1" }, { externalId: undefined }]);
});

test.for([
  ["a wrong secret", 401, () => post(opened(), "another secret")],
  ["a changed body", 401, () => post({ ...opened(), body: `${opened().body} ` })],
  ["no signature", 401, () => post({ ...opened(), headers: { "x-github-event": "pull_request" } })],
  ["no secret to check with", 503, () => post(signed("pull_request", opened().body, ""), "")],
  ["an oversized body", 413, () => post(signed("pull_request", opened().body + " ".repeat(maxWebhookBytes), secret))],
  ["a body that is no event", 400, () => post(signed("pull_request", "[", secret))],
] as const)("a delivery with %s is refused with %i, and logged", async ([, status, send]) => {
  expect((await send()).status).toBe(status);
  expect([calls, recorded.entries]).toMatchObject([[], [{ msg: "Refused a webhook", status }]]);
});
