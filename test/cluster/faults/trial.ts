import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { listen } from "../../../lib/sockets.ts";
import { git } from "../../support/github/git.ts";
import { kubectl } from "../harness/clients.ts";
import { killProcessOfPod } from "../harness/faults.ts";
import { waitUntil } from "../harness/wait.ts";
import { operatorNamespace, release } from "../support/installation.ts";
import { getJson, Run, sandboxesLeftBy } from "../support/runs.ts";

/**
 * Serves the download that each side's build needs. Base's
 * download always comes whole. Head's stops halfway while the gate is shut, so a fault then strikes head alone.
 */
export async function startGate(host: string) {
  const held = new Set<() => void>();
  let isShut = false;
  const server = createServer(({ url }, response) => {
    response.writeHead(200, { "content-length": 8 }).write("half");
    const finish = () => void response.end("half");
    if (!isShut || url === "/Hello") return finish();
    held.add(finish);
    response.on("close", () => held.delete(finish));
  });
  const { port, close } = await listen(server, { host, port: 0 });
  return {
    host: `${host}:${port}`,
    close,
    shut: () => (isShut = true),
    holds: (count: number) => waitUntil(`${count} downloads are held`, () => held.size >= count, 400),
    open() {
      isShut = false;
      for (const finish of held) finish();
    },
  };
}

const config = `
services:
  web:
    build: node build.js
    start: node server.js
    ready: /
    resources: { memory: 256Mi }
timeouts: { explore: 0 }
workflows:
  - name: greets
    steps:
      - request: GET /
        expect: { status: 200, text: Hello }
`;

/** It does not try again, as few build scripts do. */
const build = (url: string) => `
const { hostname, port } = new URL(process.env.HTTP_PROXY);
require("node:http").get({ hostname, port, path: "${url}", headers: { host: new URL("${url}").host } }, (reply) => {
  reply.on("close", () => process.exit(reply.complete && reply.statusCode === 200 ? 0 : 1)).resume();
});
`;

const server = (greeting: string) =>
  `require("node:http").createServer((_, reply) => reply.end("${greeting}")).listen(process.env.PORT);\n`;

const greetings = { Passed: "Hello-there", Failed: "Goodbye" };

/** Opens pull requests whose right verdict is known, and checks how their runs end. */
export async function startTrials({ github, scratchDir }, gate) {
  const [repository, dir] = ["acme/fragile", join(scratchDir, "fragile")];
  const commit = async (greeting: string, message: string) => {
    await writeFile(join(dir, "server.js"), server(greeting));
    await writeFile(join(dir, "build.js"), build(`http://${gate.host}/${greeting}`));
    await git(dir, "add", "--all");
    await git(dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message", message);
  };
  await mkdir(dir);
  await git(dir, "init", "--initial-branch=main");
  await writeFile(join(dir, "trialrun.yaml"), config);
  await commit("Hello", "Greet");
  await github.addRepository(repository, dir);
  let pulls = 0;

  async function begin(right: keyof typeof greetings, spec = {}) {
    const number = ++pulls;
    await git(dir, "switch", "--create", `change-${number}`, "main");
    await commit(greetings[right], `Change ${number}`);
    const sha = await github.push(repository, dir, `change-${number}`);
    await github.openPullRequest(repository, { number, head: `change-${number}`, base: "main", title: right });
    const run = await Run.apply(`pull-${number}`, {
      repository: `${github.url}/${repository}`,
      pullRequest: number,
      ...spec,
    });

    /** The right verdict unless an `Error` is named, one comment that tells it, a closed check and no namespace. */
    async function ends(expected = {}) {
      const status = await run.waitFor("condition=Published");
      expect(status, status.message).toMatchObject({ verdict: right, ...expected });
      if (status.verdict === "Failed") expect(status.findings).toMatchObject([{ kind: "broken-expectation" }]);
      expect(github.comments(repository, number)).toMatchObject([{ body: expect.stringContaining(status.verdict) }]);
      expect(github.statuses(repository, sha).at(-1).state).toBe(
        { Passed: "success", Failed: "failure", Error: "error" }[status.verdict],
      );
      expect(await sandboxesLeftBy(run)).toEqual([]);
      expect(github.violations).toEqual([]);
      return status;
    }
    const says = (pattern: RegExp) =>
      waitUntil(`${run.name} says ${pattern}`, async () => pattern.test((await run.get()).status.message ?? ""), 400);
    return Object.assign(run, { ends, says });
  }

  /** A harmless pull request and a broken one, each with head in the middle of a download. */
  async function heldPair() {
    gate.shut();
    const pair = [await begin("Passed"), await begin("Failed")];
    await gate.holds(2);
    return pair;
  }
  return { begin, heldPair };
}

export const allEnd = (runs, expected = {}) => Promise.all(runs.map((run) => run.ends(expected)));

export async function operatorPods() {
  const selector = `--selector=app.kubernetes.io/name=trialrun,app.kubernetes.io/instance=${release}`;
  const { items } = await getJson("pods", "-n", operatorNamespace, selector);
  return items.filter(({ metadata }) => !metadata.deletionTimestamp);
}

/** The pod goes too, since the kubelet would wait longer after each crash. */
export async function killOperator(podName?: string): Promise<void> {
  const name = podName ?? (await operatorPods())[0].metadata.name;
  await killProcessOfPod("/app/dist/operator/main.js", name);
  await kubectl(["delete", "pod", "-n", operatorNamespace, name, "--grace-period=1"]);
}
