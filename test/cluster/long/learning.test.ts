import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Branches } from "../../support/branches.ts";
import { appFiles, learnOverThreePulls } from "../../support/learning.ts";
import { cli } from "../../support/project.ts";
import { apply, clusterEnv, kubectl } from "../harness/clients.ts";
import {
  deleteAllRuns,
  type Installation,
  install,
  operatorIsReady,
  operatorNamespace,
  release,
  teamNamespace,
} from "../support/installation.ts";
import { reportOf } from "../support/operator.ts";
import { conditionIn, Run } from "../support/runs.ts";

let installation: Installation;

beforeAll(async () => {
  installation = await install(({ github }) => ({
    github: { tokenSecret: { name: "" }, app: { id: github.accounts.app.id, keySecret: { name: "github" } } },
  }));
});

afterAll(async () => {
  await kubectl(["delete", "wrepo", "--all", "--all-namespaces"]);
  await deleteAllRuns();
  await installation.close();
});

const patienceMs = 300_000;
const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: patienceMs, interval: 1000 });
const listRules = (resource: string, ...flags: string[]) =>
  cli(["rules", "list", "--cluster", resource, "-n", teamNamespace, ...flags], { env: clusterEnv });
const recallVia = async (resource: string) => JSON.parse((await listRules(resource, "--json")).stdout);

const newRepository = (name: string) =>
  Branches.create(installation.github, `acme/${name}`, join(installation.scratchDir, name), appFiles());

const posted = (name: string, headSha: string) =>
  eventually(async () => {
    const { status } = await Run.named(name).get();
    expect([status.headSha, status.phase, conditionIn(status, "Published")?.status]).toEqual([
      headSha,
      "Finished",
      "True",
    ]);
    return reportOf(status);
  });

test("over three pull requests, conventions, dismissals and mended bugs are remembered", async () => {
  const { github } = installation;
  const name = "acme/taught";
  const branches = await newRepository("taught");
  await apply({
    apiVersion: "trialrun.dev/v1alpha1",
    kind: "WatchedRepository",
    metadata: { name: "taught", namespace: teamNamespace },
    spec: { repository: `${github.url}/${name}`, pollInterval: "2s" },
  });
  const run = (number: number) => posted(`taught-pr-${number}`, github.repository(name).pulls.get(number).headSha);
  await learnOverThreePulls({ github, branches, name, run, recall: () => recallVia("taught"), patienceMs });

  github.addComment(name, 3, { author: "ada", body: "/trialrun remember Keep handlers thin" });
  await eventually(() => expect(github.comments(name, 3).at(-1).body).toContain("Remembered as rule"));
  expect((await listRules("wrepo/taught")).stdout).toMatch(/console\.log.*#discussion_r.*Keep handlers thin/s);
});

test("the fix that a GitOps tool's run found is a guard, though it is merged while the operator is down", async () => {
  const { github } = installation;
  const branches = await newRepository("synced");
  await branches.push("main", appFiles({ total: "json(state.cart.total)" }));
  const { number, headSha } = await branches.openPull(appFiles({ requests: ["GET /", "GET /total"] }));
  await Run.apply("synced", { repository: `${github.url}/acme/synced`, pullRequest: number });
  const { findings } = await posted("synced", headSha);
  expect(findings).toMatchObject([{ attribution: "fixed" }]);
  expect(await recallVia("prr/synced")).toMatchObject({ rules: [], guards: [] });

  const inOperatorNamespace = (...args: string[]) => kubectl(["-n", operatorNamespace, ...args]);
  await inOperatorNamespace("scale", `deployment/${release}`, "--replicas=0");
  await eventually(async () => expect(await inOperatorNamespace("get", "pods", "-o", "name")).toBe(""));
  await branches.merge(number);
  await inOperatorNamespace("scale", `deployment/${release}`, "--replicas=1");
  await operatorIsReady();
  await eventually(async () => expect((await recallVia("prr/synced")).guards).toMatchObject([{ id: findings[0].id }]));
  expect(github.violations).toEqual([]);
});
