import { randomUUID } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import type { PullRequestRun, RunSpec } from "../../crds/pull-request-run.ts";
import type { Report } from "../../crds/report.ts";
import { publishThread } from "../../operator/publish/publish-thread.ts";
import { threadOf } from "../../operator/publish/thread.ts";
import { attemptIdOf } from "../../operator/run/attempt-id.ts";
import { someRun } from "../../operator/test-support.ts";
import type { setUpGitHub } from "./github-setup.ts";

type Setup = Awaited<ReturnType<typeof setUpGitHub>>;

/** Until the test ends. */
export function letAppWriteContents({ server }: Setup): void {
  const { permissions } = server.accounts.app;
  permissions.contents = "write";
  onTestFinished(() => void Object.assign(permissions, { contents: "read" }));
}

const cartWithLine = (line: number) => ({
  "cart.js": Array.from({ length: 40 }, (_, index) => (index + 1 === line ? "changed\n" : `// ${index + 1}\n`)).join(
    "",
  ),
});

export async function openTestPull(
  setup: Setup,
  auth: "token" | "app",
  settings = {},
  files: Record<string, string> = cartWithLine(5),
) {
  return testPull(setup, auth, (await setup.branches.openPull(files)).number, settings);
}

/** A pull request that is open already. */
export function testPull(setup: Setup, auth: "token" | "app", number: number, settings = {}) {
  const { server, branches, repository } = setup;
  const deps = { ...setup.connect(auth, settings), restart: vi.fn() };
  const site = server.repository("acme/store");
  const pull = site.pulls.get(number);
  const filesOf = (run: PullRequestRun) => deps.store.attempt(attemptIdOf(run));

  /** A run of the pull request's present head, as the reconciler leaves it. */
  async function runOf(report?: Report, status = {}, spec: Partial<RunSpec> = {}) {
    const pins = { headSha: pull.headSha, baseRef: pull.base, ownCommits: true, startTime: new Date().toISOString() };
    const run = someRun(
      { repository, pullRequest: number, ...spec },
      { observedGeneration: 1, attempt: 1, ...pins, ...status },
    );
    Object.assign(run.metadata, { uid: randomUUID(), name: randomUUID() });
    await filesOf(run).create();
    return report ? finish(run, report) : run;
  }
  async function finish(run: PullRequestRun, report: Report) {
    await filesOf(run).report.write({ ...report, head: { sha: run.status.headSha } });
    Object.assign(run.status, { verdict: report.verdict, reason: report.reason });
    return run;
  }
  const thread = { repository, number, name: "trialrun" } as const;
  return {
    ...{ deps, number, pull, thread, runOf, finish, filesOf },
    publish: (...runs: PullRequestRun[]) => publishThread(runs[0] ? threadOf(runs[0]) : thread, runs, deps),
    push: (changes?: Record<string, string>) => branches.push(pull.head, changes),
    comments: () => server.comments("acme/store", number),
    checks: (sha = pull.headSha) => site.checkRuns.filter((check) => check.sha === sha),
    statuses: (sha = pull.headSha) => server.statuses("acme/store", sha),
  };
}
