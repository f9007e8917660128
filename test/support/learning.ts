import { expect, vi } from "vitest";
import { stringify } from "yaml";
import type { Recall } from "../../crds/memory.ts";
import type { Report } from "../../crds/report.ts";
import type { Branches } from "./branches.ts";
import type { GitHub } from "./github/github.ts";
import { configWith, serverSource } from "./project.ts";

/** A team, and a Trialrun that serves it, with or without a cluster. */
export interface Team {
  github: GitHub;
  branches: Branches;
  name: string;
  /** Resolves once the pull request's present head has its verdict posted. */
  run(number: number): Promise<Report>;
  /** Lets Trialrun look at GitHub, and gives what it now remembers. */
  recall(): Promise<Recall>;
  /** How long to wait for what Trialrun does by itself. */
  patienceMs: number;
}

const [sound, broken] = ["json(state.cart?.total ?? 0)", "json(state.cart.total)"];
const printing = 'console.log("hello");\n    json({ ok: true })';

export const appFiles = ({ home = "json({})", total = sound, requests = ["GET /"] } = {}) => ({
  "server.js": serverSource({ "GET /": home, "GET /total": total }),
  "trialrun.yaml": stringify({
    ...configWith([]),
    services: { web: { start: "node server.js", resources: { memory: "256Mi" } } },
    workflows: requests.map((request) => ({ name: request, steps: [{ request }] })),
  }),
});

/** Three pull requests, with no model. */
export async function learnOverThreePulls({ github, branches, name, run, recall, patienceMs }: Team): Promise<void> {
  const site = github.repository(name);
  const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: patienceMs, interval: 500 });
  site.writers.add("ada");

  // The first has a bug, which only a workflow of its own reaches. The fix takes that workflow away again.
  const first = await branches.openPull(appFiles({ total: broken, requests: ["GET /", "GET /total"] }));
  const [bug] = (await run(first.number)).findings;
  expect(bug).toMatchObject({ kind: "server-error", blocking: true });
  github.addComment(name, first.number, { author: "mallory", body: "We never use `json()` in this repo." });
  const convention = "We never use `console.log` in this repo.";
  const { comments } = github.addReview(name, first.number, {
    author: "ada",
    comments: [{ path: "server.js", line: 9, body: `Please mend this first. ${convention}` }],
  });
  await branches.push(first.head, appFiles({ total: `${sound};` }));
  expect((await run(first.number)).verdict).toBe("Passed");
  expect((await recall()).guards).toEqual([]);
  await branches.merge(first.number);
  await eventually(async () =>
    expect(await recall()).toMatchObject({ rules: [{ text: convention }], guards: [{ id: bug.id }] }),
  );

  // The second breaks the convention, and brings the bug back.
  const second = await branches.openPull(appFiles({ home: printing, total: broken }));
  const source = `${github.url}/${name}/pull/${first.number}#discussion_r${comments[0].id}`;
  const report = await run(second.number);
  expect(report).toMatchObject({
    verdict: "Failed",
    findings: [{ id: bug.id, blocking: true, remembered: { kind: "merge" } }],
  });
  const notes = report.notes.filter(({ basis }) => basis === "read");
  expect(notes).toMatchObject([{ rule: { text: convention, origin: { url: source, by: "ada" } } }]);
  const { lineComments } = site.pulls.get(second.number);
  const posted = lineComments.find(({ body }) => body.includes(`/trialrun dismiss ${notes[0].id}`));
  expect(posted.body).toContain(`(${source})`);

  const reply = (author: string, body: string) =>
    github.addReview(name, second.number, { author, comments: [{ ...posted, body, replyTo: posted.id }] });
  reply("mallory", "False positive.");
  posted.reactions.push({ author: "mallory", content: "-1" });
  reply("ada", "This is intended.");
  await eventually(async () => {
    expect((await recall()).dismissed).toMatchObject([{ id: notes[0].id, origin: { by: "ada" } }]);
    expect(posted.body).toContain("**Dismissed** by `ada`: This is intended.");
  });
  await github.editPullRequest(name, second.number, { state: "closed" });

  // The third has the same line.
  const third = await branches.openPull(appFiles({ home: printing }));
  const last = await run(third.number);
  expect(last).toMatchObject({ verdict: "Passed", dismissedNotes: [{ id: notes[0].id }] });
  expect([last.notes.filter(({ basis }) => basis), site.pulls.get(third.number).lineComments]).toEqual([[], []]);
  expect(github.comments(name, third.number)[0].body).toContain("This is intended.");
  expect(await recall()).toMatchObject({ rules: [{ text: convention }], guards: [{ id: bug.id }] });
  expect(github.violations).toEqual([]);
}
