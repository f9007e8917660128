import { readFile } from "node:fs/promises";
import { createServer, get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import which from "which";
import { type Listening, listen } from "../../../lib/sockets.ts";
import { type ImageRegistry, registryLogin, startImageRegistry } from "../../support/image-registry.ts";
import { cli, createProject, startCli } from "../../support/project.ts";
import { clusterEnv, kubectl } from "../harness/clients.ts";
import { connectCluster } from "../harness/index.ts";
import {
  deleteAllRuns,
  type Installation,
  install,
  operatorNamespace,
  release,
  teamNamespace,
} from "../support/installation.ts";
import { reportOf } from "../support/operator.ts";
import { getJson, Run, sandboxesOf } from "../support/runs.ts";

const host = "images.acme.example";
const quick = { explore: "0", shrink: "0", watch: "0" };
const greets = { name: "greets", steps: [{ request: "GET /", expect: { text: "Hello" } }] };
const serve = ["/bin/busybox", "httpd", "-f", "-p", "80", "-h", "/www"];
const patience = { timeout: 300_000, interval: 500 };
const asUser = { env: clusterEnv };

let installation: Installation;
let registry: ImageRegistry;
let busybox: Buffer;
/** Two listeners outside the cluster, of which the administrator allows one. */
let [allowed, forbidden]: (Listening & { url: string; paths: string[] })[] = [];
let whileDownloading = async () => {};

async function startListener(address: string) {
  const paths: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    paths.push(url);
    void whileDownloading().finally(() => response.end("downloaded"));
  });
  const listening = await listen(server, { host: address, port: 0 });
  return { ...listening, paths, url: `http://${address}:${listening.port}` };
}

beforeAll(async () => {
  const { hostAddress } = await connectCluster();
  [allowed, forbidden] = [await startListener(hostAddress), await startListener(hostAddress)];
  registry = await startImageRegistry({ host: hostAddress });
  busybox = await readFile(await which("busybox"));
  const shell = {
    "bin/busybox": busybox,
    "bin/sh": busybox,
    "etc/passwd": "root:x:0:0::/:/bin/sh\nweb:x:101:102::/:/bin/sh\n",
  };
  await registry.push("busybox:1", shell, { Env: ["PATH=/bin"] });
  installation = await install(({ cluster, github }) => ({
    policy: {
      access: [
        { namespaces: [teamNamespace], repositories: [`${github.url}/acme/*`] },
        { namespaces: [teamNamespace], repositories: [`${github.url}/acme/built`], baseline: true },
      ],
      images: [`${host}/**`],
      downloadHosts: [new URL(allowed.url).host],
    },
    registries: { images: [{ host, url: registry.url, secret: "images" }], pullNodePort: 30_500 },
    builds: { repository: `${host}/builds`, image: cluster.images.stack },
    cache: { enabled: true },
    previews: { domain: "previews.example", scheme: "http", ingress: { enabled: true } },
  }));
});

afterAll(async () => {
  await deleteAllRuns();
  await Promise.all([installation, registry, allowed, forbidden].map((part) => part.close()));
});

async function addPullRequest(name: string, base: object, change: object) {
  const { github } = installation;
  const project = await createProject(base);
  const [baseSha, headSha] = [await project.git("rev-parse", "main"), await project.commit(change)];
  await github.addRepository(`acme/${name}`, project.dir);
  await github.openPullRequest(`acme/${name}`, { number: 1, head: "change", base: "main", title: "Change" });
  return { ...project, baseSha, headSha, spec: { repository: `${github.url}/acme/${name}`, pullRequest: 1 } };
}

test("a private image from CI, with no shell and no libc, is awaited and run by digest, but never for a fork", async () => {
  const config = { services: { web: { image: `${host}/shop:\${commit}` } }, workflows: [greets], timeouts: quick };
  const { baseSha, headSha, spec, dir } = await addPullRequest(
    "pushed",
    { "trialrun.yaml": config },
    { "page.txt": "Goodbye" },
  );
  const push = (sha: string, page: string) =>
    registry.push(
      `shop:${sha}`,
      { "bin/busybox": busybox, "www/index.html": page },
      { Entrypoint: serve, ExposedPorts: { "80/tcp": {} } },
    );
  await push(baseSha, "Hello");
  const run = await Run.apply("pushed", spec);
  await vi.waitFor(
    async () => expect((await run.get()).status.message).toContain(`Waiting for the image ${host}/shop:${headSha}`),
    patience,
  );
  const digest = await push(headSha, "Goodbye");

  await installation.github.addRepository("stranger/pushed", dir);
  await installation.github.openPullRequest("acme/pushed", {
    number: 2,
    head: "change",
    base: "main",
    title: "Fork",
    fork: "stranger/pushed",
  });
  const fork = await Run.apply("fork", { ...spec, pullRequest: 2, config: { timeouts: { image: "1s" } } });

  const status = await run.finished();
  expect(status.findings, status.message).toMatchObject([
    { blocking: true, actual: expect.stringContaining("Goodbye") },
  ]);
  expect((await reportOf(status)).ran.services).toContainEqual(
    expect.objectContaining({ side: "head", image: `${host}/shop@${digest}` }),
  );
  expect(await fork.finished()).toMatchObject({
    verdict: "Error",
    reason: "ImageNeverCame",
    ownCommits: false,
    findings: [],
  });
});

test("a Dockerfile is built with no way out but downloads, its head can be opened, and a broken one fails", async () => {
  const operator = await kubectl(["get", "service", "-n", operatorNamespace, release, "-o=jsonpath={.spec.clusterIP}"]);
  const closed = [forbidden.url, allowed.url, registry.url, `http://${operator}:8081`, `http://${operator}:8083`].map(
    (url) => new URL(url),
  );
  const dockerfile = `FROM ${host}/busybox:1
WORKDIR /www
RUN busybox wget -O download.txt ${allowed.url}/file; busybox wget -O - ${forbidden.url}/file || true
RUN ${closed.map(({ hostname, port }) => `(busybox nc -w 2 ${hostname} ${port} </dev/null && echo open || echo closed) >>ways.txt &`).join(" ")} wait
RUN busybox nc -w 2 gateway.example 80 </dev/null && echo open >>ways.txt
RUN { busybox env; busybox cat /proc/*/environ; busybox ls -R /run; } >seen.txt 2>&1 || true
COPY index.html .
USER web
EXPOSE 80
CMD ${JSON.stringify(serve)}
`;
  const config = { services: { web: { dockerfile: "Dockerfile" } }, workflows: [greets], timeouts: quick };
  const project = await addPullRequest(
    "built",
    { "trialrun.yaml": config, Dockerfile: dockerfile, "index.html": "Hello" },
    { "index.html": "Hello there" },
  );
  const run = await Run.apply("built", { ...project.spec, keepFor: "20m" });
  const logs = cli(["logs", "built", "-n", teamNamespace], asUser);
  let objects = "";
  whileDownloading = async () => {
    const namespace = `${(await run.get()).status.namespace}-build`;
    objects = await kubectl(["get", "pods,secrets,serviceaccounts,configmaps", "-n", namespace, "-o", "json"]);
  };
  const status = await run.finished();
  whileDownloading = async () => {};
  expect(status.verdict, status.message).toBe("Passed");
  expect(await logs).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^head \| STEP .*✓ greets/ms) });
  expect(objects).toContain("build-head-web");
  expect(objects).not.toMatch(/"kind": "Secret"|"privileged"|SYS_ADMIN|hostPath/);
  expect([allowed.paths, forbidden.paths]).toEqual([["/file", "/file"], []]);

  const opened = await startCli(["open", "built", "-n", teamNamespace], asUser);
  onTestFinished(() => void opened.child.kill());
  let printed = "";
  opened.child.stdout.on("data", (chunk) => (printed += chunk));
  await vi.waitFor(() => expect(printed).toContain("Ctrl-C"), patience);
  const page = async (path: string) =>
    (await fetch(`http://127.0.0.1:${/localhost:(\d+)/.exec(printed)?.[1]}${path}`)).text();
  expect([await page("/"), await page("/download.txt"), await page("/ways.txt")]).toEqual([
    "Hello there",
    "downloaded",
    `${"closed\n".repeat(closed.length)}open\n`,
  ]);
  expect(await page("/seen.txt")).toContain("PATH=");
  expect((await page("/seen.txt")) + objects).not.toContain(registryLogin.password);
  opened.child.kill("SIGINT");
  expect((await opened.child).exitCode).toBe(0);

  const preview = new URL(status.previewUrl ?? "");
  const { spec: ingress } = await getJson("ingress", "-n", operatorNamespace, `${release}-previews`);
  expect(ingress.rules).toMatchObject([{ host: "*.previews.example" }]);
  const forward = await installation.cluster.portForward(operatorNamespace, `service/${release}`, 8084);
  onTestFinished(forward.close);
  const visit = (cookie: string) =>
    new Promise<IncomingMessage>((resolve) => get(forward.url, { headers: { host: preview.host, cookie } }, resolve));
  expect((await visit("")).resume().statusCode).toBe(401);
  expect(await text(await visit(preview.search.slice(1)))).toBe("Hello there");
  await vi.waitFor(
    async () => expect(await sandboxesOf(await run.get())).toEqual([`namespace/${status.namespace}`]),
    patience,
  );
  const { items: pods } = await getJson("pods", "-n", status.namespace, "-l", "trialrun.dev/side");
  expect(pods).toMatchObject([
    {
      metadata: { name: expect.stringMatching(/^head-/) },
      spec: { containers: [{ securityContext: { runAsUser: 101, runAsGroup: 102 } }] },
    },
  ]);

  await run.kubectl("patch", "--type=merge", '--patch={"spec":{"keepFor":"0s"}}');
  await vi.waitFor(async () => expect((await visit(preview.search.slice(1))).resume().statusCode).toBe(404), patience);
  expect((await run.get()).status.previewUrl).toBeUndefined();

  await project.git("switch", "--create", "unbuilt");
  await project.commit({ Dockerfile: `FROM ${host}/busybox:1\nCOPY missing.html /www/\n` });
  await installation.github.push("acme/built", project.dir, "unbuilt");
  const tryBranch = async (head: string) =>
    (await Run.apply(head, { repository: project.spec.repository, head, base: "main" })).finished();
  const [broken, again] = await Promise.all([tryBranch("unbuilt"), tryBranch("change")]);
  expect(broken.findings, broken.message).toMatchObject([{ kind: "build-failure", blocking: true }]);
  expect((await reportOf(again)).notes).toContainEqual({ text: "Base's image of web came from the cache." });
});

test("run --cluster tries the working tree beside an image with a mounted folder, and keeps base's build", async () => {
  const compose = {
    services: {
      texts: {
        image: `${host}/busybox:1`,
        user: "web",
        command: ["sh", "-c", `busybox cat /motd >/dev/stderr && exec ${serve.join(" ")}`],
        expose: [80],
        volumes: ["./texts:/www:ro", "./source.js:/motd"],
      },
    },
  };
  const server = `require("node:http").createServer(async (_, reply) => reply.end(await (await fetch("http://texts/greeting.txt")).text())).listen(process.env.PORT);`;
  const web = { build: "cp source.js server.js", start: "node server.js", needs: ["texts"] };
  const config = { compose: true, services: { web }, workflows: [greets], timeouts: quick };
  const project = await createProject(
    { "compose.yaml": compose, "trialrun.yaml": config, "source.js": server, "texts/greeting.txt": "Hello" },
    { "texts/greeting.txt": "Goodbye" },
  );
  await project.git("remote", "add", "origin", `${installation.github.url}/acme/never-pushed.git`);
  expect((await project.run()).report.reason).toBe("NeedsCluster");

  const onCluster = () => project.run(["--cluster", "--use-logins", "-n", teamNamespace], asUser);
  const failed = await onCluster();
  expect(failed.report.findings, failed.report.summary).toMatchObject([
    { blocking: true, actual: expect.stringContaining("Goodbye") },
  ]);
  expect(failed).toMatchObject({ exitCode: 1, leftovers: [], report: { head: { label: "working tree" } } });
  expect(await failed.read(failed.report.findings[0].reproduction)).toContain("Hello");

  await project.write({ "texts/greeting.txt": "Hello again" });
  const { report } = await onCluster();
  expect(report.verdict, report.summary).toBe("Passed");
  expect(report.notes).toContainEqual({ text: "Base's build came from the cache." });
});

test("a refused download and a broken compose file each end with their own reason, and blame nothing", async () => {
  const config = (install: string) => ({
    services: { web: { install, start: "node -e 'http.createServer((_, r) => r.end()).listen(process.env.PORT)'" } },
    timeouts: quick,
  });
  const download = `node -e "fetch('https://files.elsewhere.example/tool.tgz').then(({ ok }) => process.exit(ok ? 0 : 1))"`;
  const refused = await addPullRequest(
    "refused",
    { "trialrun.yaml": config("true") },
    { "trialrun.yaml": config(download) },
  );
  const broken = await addPullRequest(
    "broken",
    { "trialrun.yaml": { compose: true }, "compose.yaml": "services:\n  web:\n    imgae: x\n" },
    { "a.txt": "a" },
  );
  const runs = [await Run.apply("refused", refused.spec), await Run.apply("broken", broken.spec)];
  const blameless = { findingCounts: { blocking: 0, introduced: 0 } };
  expect(await Promise.all(runs.map((run) => run.finished()))).toMatchObject([
    { ...blameless, reason: "DownloadRefused", message: expect.stringContaining("files.elsewhere.example") },
    { ...blameless, reason: "InvalidCompose", message: expect.stringContaining("compose.yaml:3: services.web.imgae") },
  ]);
});
