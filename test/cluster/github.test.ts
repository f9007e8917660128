import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { Branches } from "../support/branches.ts";
import { delivery } from "../support/github/deliveries.ts";
import { apply, kubectl } from "./harness/clients.ts";
import type { PortForward } from "./harness/port-forward.ts";
import { argoHealth, renderForArgo, renderForFlux } from "./support/gitops.ts";
import {
  deleteAllRuns,
  type Installation,
  install,
  operatorNamespace,
  release,
  teamNamespace,
  webhookSecret,
} from "./support/installation.ts";
import { storedRuns } from "./support/operator.ts";
import { conditionIn, getJson, Run } from "./support/runs.ts";

const config = `
services:
  web: { start: node server.js, resources: { memory: 256Mi } }
timeouts: { explore: 0, watch: 0, shrink: 0 }
workflows:
  - { name: greets, steps: [{ request: GET / }] }
`;
const server = (greeting: string) => ({
  "server.js": `require("node:http").createServer(({ url }, reply) => {
  try {
    reply.end(${greeting});
  } catch (error) {
    console.error(error);
    reply.writeHead(500).end();
  }
}).listen(process.env.PORT);
`,
});

let installation: Installation;
let webhooks: PortForward;

beforeAll(async () => {
  installation = await install(({ github }) => ({
    github: { tokenSecret: { name: "" }, app: { id: github.accounts.app.id, keySecret: { name: "github" } } },
    webhooks: { secret: { name: "github" }, ingress: { host: "trialrun.example" } },
    previews: { domain: "previews.example" },
  }));
  webhooks = await installation.cluster.portForward(operatorNamespace, `service/${release}`, 8085);
});

afterEach(async () => {
  await kubectl(["delete", "wrepo", "--all", "--all-namespaces"]);
  await deleteAllRuns();
  expect(installation.github.violations.splice(0)).toEqual([]);
});

afterAll(() => Promise.all([webhooks.close(), installation.close()]));

const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 300_000, interval: 300 });
const send = async (request: RequestInit) => (await fetch(`${webhooks.url}/webhooks/github`, request)).status;
const operatorLog = () => kubectl(["logs", "-n", operatorNamespace, `deployment/${release}`]);
const allRuns = async () => (await getJson("prr", "--all-namespaces")).items;

async function newRepository(name: string) {
  const { github, scratchDir } = installation;
  const fullName = `acme/${name}`;
  const branches = await Branches.create(github, fullName, join(scratchDir, name), {
    "trialrun.yaml": config,
    ...server('"Hello"'),
  });
  const site = github.repository(fullName);
  const url = `${github.url}/${fullName}`;
  const event = (type: string, fields: object) =>
    delivery(type, { repository: { full_name: fullName }, ...fields }, webhookSecret);
  const ours = (number: number) =>
    github
      .comments(fullName, number)
      .filter(({ author, body }) => author === "trialrun[bot]" && body.startsWith("<!-- trialrun -->"));
  return {
    ...{ fullName, branches, site, url, event },
    pullEvent: (action: string, number: number) =>
      event(`pull_request.${action}`, { pull_request: { number, head: { sha: site.pulls.get(number).headSha } } }),
    async watch(spec: object, namespace = teamNamespace) {
      await apply({
        apiVersion: "trialrun.dev/v1alpha1",
        kind: "WatchedRepository",
        metadata: { name, namespace },
        spec: { repository: url, ...spec },
      });
      return eventually(async () => {
        const { metadata, status } = await getJson("wrepo", "-n", namespace, name);
        expect(status.observedGeneration).toBe(metadata.generation);
        return status;
      });
    },
    async comment(number: number, author: string, body: string) {
      github.addComment(fullName, number, { author, body });
      await send(event("issue_comment.created", { issue: { number, pull_request: {} }, comment: { body } }));
    },
    /** Waits until the pull request's one comment and its head's latest check are about that head, and say this. */
    shows: (number: number, text: string | RegExp, check: object) =>
      eventually(() => {
        const { headSha } = site.pulls.get(number);
        expect(ours(number)).toMatchObject([{ body: expect.stringContaining(headSha.slice(0, 7)) }]);
        expect(ours(number)[0].body).toMatch(text);
        const latest = site.checkRuns.findLast(({ sha }) => sha === headSha);
        expect(latest).toMatchObject(check);
        return latest;
      }),
    nothingIsLeft: () =>
      eventually(async () => {
        expect(await allRuns()).toEqual([]);
        expect(await kubectl(["get", "namespaces", "-l", "trialrun.dev/run-uid", "-o", "name"])).toBe("");
        expect((await storedRuns()).filter(Boolean)).toEqual([]);
        expect(site.checkRuns.filter(({ status }) => status !== "completed")).toEqual([]);
        expect(site.deployments.filter(({ statuses }) => statuses.at(-1)?.state !== "inactive")).toEqual([]);
      }),
  };
}

const running = ["is running", { status: "in_progress" }] as const;

test("through pushes, a force-push, bad deliveries and a new base, the newest head wins and a fix is proved", async () => {
  const { github } = installation;
  const { fullName, branches, site, watch, event, pullEvent, comment, shows, nothingIsLeft } =
    await newRepository("busy");
  await watch({ pollInterval: "1h" });
  const { number, head } = await branches.openPull(server('"Hi"'));
  const run = Run.named(`busy-pr-${number}`);
  const opened = pullEvent("opened", number);
  expect(await send(opened)).toBe(202);
  await shows(number, ...running);

  const deliveries = [];
  for (let push = 1; push <= 10; push++) {
    await branches.push(head, server(`"Hi ${push}"`));
    deliveries.push(pullEvent("synchronize", number));
    await send(deliveries.at(-1));
  }
  await shows(number, ...running);

  await branches.push(head, server("url.missing.length"), "main");
  await send(pullEvent("synchronize", number));
  await shows(number, ...running);
  const { attempt } = (await run.get()).status;
  for (const late of [...deliveries.toReversed(), pullEvent("closed", number), opened, opened]) await send(late);
  await shows(number, /Failed.*New: /s, { conclusion: "failure", annotations: [{ path: "server.js", start_line: 3 }] });
  const [finding] = (await run.waitFor("condition=Published")).findings;
  expect([(await run.get()).status.attempt, site.pulls.get(number).lineComments]).toMatchObject([
    attempt,
    [{ line: 3 }],
  ]);

  await comment(number, "mallory", `/trialrun dismiss ${finding.id} Trust me`);
  await eventually(async () => expect(await operatorLog()).toMatch(/"author":"mallory".*Refused a command/));
  await comment(number, "acme", `/trialrun dismiss ${finding.id} It is meant`);
  await shows(number, "Dismissed by `acme`", { conclusion: "neutral" });

  // From here on every delivery is lost, but for the button's.
  await watch({ pollInterval: "1s", run: { keepFor: "1h" } });
  await branches.push(head, server('"Mended"'));
  const check = await shows(number, /Passed.*\*\*1 fixed\*\*/s, { conclusion: "success" });
  await eventually(() => {
    expect(site.pulls.get(number).lineComments).toMatchObject([{ body: expect.stringContaining("Fixed in") }]);
    expect(site.deployments.at(-1)?.statuses).toMatchObject([{ url: expect.stringMatching(/\.previews\.example\/$/) }]);
  });
  await run.waitFor("condition=Published");
  const press = (login: string) =>
    event("check_run.requested_action", {
      sender: { login },
      requested_action: check.actions[0],
      check_run: { head_sha: check.sha, external_id: check.externalId },
    });
  await send(press("mallory"));
  expect((await run.get()).metadata.annotations?.["trialrun.dev/rerun"]).toBeUndefined();
  await send(press("acme"));
  await shows(number, ...running);

  await branches.push("next", { "notes.txt": "Next" }, "main");
  await github.editPullRequest(fullName, number, { base: "next" });
  await run.waitFor("jsonpath={.status.baseRef}=next");
  await github.editPullRequest(fullName, number, { state: "closed" });
  await nothingIsLeft();
  await shows(number, "no verdict", { conclusion: "cancelled" });

  await github.editPullRequest(fullName, number, { state: "open" });
  await shows(number, ...running);
  await kubectl(["delete", "wrepo", "-n", teamNamespace, "busy"]);
  await nothingIsLeft();
  expect(github.requests.some(({ path, status }) => path.endsWith("/busy/pulls") && status === 304)).toBe(true);
});

test("a fork's main waits for approval of the exact commit, and runs after the fork is deleted", async () => {
  const { github, scratchDir } = installation;
  const { fullName, branches, watch, pullEvent, comment, shows, nothingIsLeft } = await newRepository("open");
  const fork = await branches.fork("stranger/open", join(scratchDir, "fork"));
  const first = await fork.push("main", server('"Hi"'));
  await watch({ pollInterval: "1h" });
  const { number } = await branches.openPull({}, { head: "main", fork: "stranger/open", author: "stranger" });
  const run = Run.named(`open-pr-${number}`);
  await send(pullEvent("opened", number));
  await shows(number, `/trialrun approve ${first}`, { status: "queued" });
  expect((await argoHealth(await run.get())).status).toBe("Suspended");

  const second = await fork.push("main", server('"Swapped"'));
  github.removeRepository("stranger/open");
  await send(pullEvent("synchronize", number));
  await comment(number, "stranger", `/trialrun approve ${second}`);
  await comment(number, "acme", `/trialrun approve ${first}`);
  await comment(number, "acme", "/trialrun approve");
  await shows(number, `/trialrun approve ${second}`, { status: "queued" });
  await eventually(() =>
    expect(github.comments(fullName, number).filter(({ body }) => body.includes("Nothing was approved"))).toHaveLength(
      2,
    ),
  );
  expect((await run.get()).status.namespace).toBeUndefined();
  expect(github.requests.filter(({ path }) => path === "/acme/open/git-upload-pack")).toEqual([]);

  await comment(number, "acme", `/trialrun approve ${second}`);
  await shows(number, "Passed", { conclusion: "success" });
  expect((await run.get()).status).toMatchObject({ headSha: second, ownCommits: false });
  await github.editPullRequest(fullName, number, { state: "closed" });
  await send(pullEvent("closed", number));
  await nothingIsLeft();
});

test("filters and policy start nothing, and refusals are logged", async () => {
  const { branches, site, url, watch, pullEvent } = await newRepository("picky");
  const docs = await branches.openPull({ "docs/a.md": "A" });
  await branches.openPull(server('"Hi"'), { draft: true });
  expect(await watch({ filters: { ignorePaths: ["docs/**"] } })).toMatchObject({ openPullRequests: 2 });
  await eventually(() => expect(site.checkRuns).toMatchObject([{ sha: docs.headSha, conclusion: "skipped" }]));
  expect((await watch({}, "default")).conditions).toMatchObject([
    { type: "Ready", status: "False", reason: "RepositoryNotAllowed" },
    { type: "Stalled" },
  ]);
  await expect(watch({ repository: `${url}-else` })).rejects.toThrow("repository cannot change");
  await send(pullEvent("opened", 1));
  expect(await allRuns()).toEqual([]);

  const outside = await Run.apply("outside", { repository: url, pullRequest: 1 }, "default");
  expect((await outside.finished()).reason).toBe("RepositoryNotAllowed");
  const request = pullEvent("opened", 1);
  expect(await send({ ...request, body: `${request.body} ` })).toBe(401);
  // The operator may hang up before the whole body is sent.
  expect(await send({ ...request, body: " ".repeat(3_000_000) }).catch(() => 413)).toBe(413);
  const log = await operatorLog();
  for (const entry of [
    /"status":401.*Refused a webhook/,
    /"status":413.*Refused a webhook/,
    /"run":"default\/outside".*RepositoryNotAllowed/,
    /"watched":"default\/picky"/,
  ])
    expect(log).toMatch(entry);
  expect(site.comments).toEqual([]);
});

test("a GitOps tool's run starts again only for a new head, reports once beside a watcher's, and has a health", async () => {
  const { branches, site, url, watch, shows } = await newRepository("synced");
  const { number, head, headSha } = await branches.openPull(server("url.missing.length"));
  const inputs = { repository: url, number, sha: headSha };
  const run = Run.named(`store-${number}`);
  const sync = async (input: string) =>
    JSON.parse(
      await kubectl(["apply", "-n", teamNamespace, "--server-side", "--force-conflicts", "-o", "json", "-f", "-"], {
        input,
      }),
    );

  const created = await sync(await renderForArgo(inputs));
  expect(await argoHealth(created)).toEqual({ status: "Progressing", message: "Waiting for the operator." });
  await run.waitFor("jsonpath={.status.phase}=Running");
  expect((await argoHealth(await run.get())).status).toBe("Progressing");
  await run.waitFor("condition=Published");
  expect(await argoHealth(await run.get())).toEqual({
    status: "Degraded",
    message: expect.stringMatching(/^Failed: /),
  });
  const flux = await renderForFlux(inputs);
  expect(flux.checked).toMatchObject({ kind: "PullRequestRun", name: parse(flux.manifest).metadata.name });
  expect(await sync(flux.manifest)).toMatchObject({
    metadata: { generation: 1 },
    status: { attempt: 1, verdict: "Failed" },
  });

  const sha = await branches.push(head, server('"Mended"'));
  const rewritten = await sync((await renderForFlux({ ...inputs, sha })).manifest);
  expect([rewritten.status.verdict, (await argoHealth(rewritten)).status]).toEqual(["Failed", "Progressing"]);
  await shows(number, ...running);
  await watch({ retention: { open: "10s" } });
  await shows(number, "Passed", { conclusion: "success" });
  expect([(await run.get()).status.attempt, (await argoHealth(await run.get())).status]).toEqual([2, "Healthy"]);
  const duplicate = Run.named(`synced-pr-${number}`);
  await duplicate.finished();
  await eventually(async () =>
    expect(conditionIn((await duplicate.get()).status, "Published")?.reason).toBe("Duplicate"),
  );
  await duplicate.kubectl("wait", "--for=delete", "--timeout=120s");
  expect(site.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["failure", "success"]);
});
