import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { someModel, someSettings } from "../../operator/test-support.ts";
import { launchOptions } from "../../runner/browser/launch.ts";
import { startUpstream } from "../../runner/gateway/test-support.ts";
import { cloneOf, gitIn } from "../support/checkouts.ts";
import { startGitHub } from "../support/github/github.ts";
import { registryLogin, startImageRegistry } from "../support/image-registry.ts";
import { startModel } from "../support/model.ts";
import { greeting, lockedProject, startPackageMirror } from "../support/package-mirror.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";
import { proxyLogin, startProxy } from "../support/proxy.ts";

const support = (name: string) => fileURLToPath(new URL(`../support/${name}`, import.meta.url));
const token = "token-of-the-company-4Kd9";
const [githubUrl, packagesUrl] = ["https://github.acme.example", "https://packages.acme.example"];
const repository = `${githubUrl}/acme/app`;

/** A company whose servers are behind a proxy and a private CA, and an app of theirs with a pull request. */
async function startCompany(moreSites: Parameters<typeof startProxy>[0]) {
  const github = await startGitHub({ token, publicUrl: githubUrl });
  const packages = await startPackageMirror({ url: packagesUrl });
  const proxy = await startProxy({
    "github.acme.example": { port: github.port },
    "packages.acme.example": { port: packages.port },
    ...moreSites,
  });
  for (const server of [github, packages, proxy]) onTestFinished(server.close);

  const server = (end: string) => serverSource({ "GET /": `html(greeting + "${end}")` }, 'require("greeting");');
  const project = await createProject({
    ...lockedProject(`${packagesUrl}/npm/`),
    "server.js": server("."),
    "trialrun.yaml": configWith([{ visit: "/" }, { expect: { text: greeting } }], {
      services: { web: { install: "npm ci", start: "node server.js" } },
    }),
  });
  const head = await project.commit({ "server.js": server("!") });
  await github.addRepository("acme/app", project.dir);
  await github.openPullRequest("acme/app", { number: 1, head: "change", base: "main", title: "Exclaim" });

  const dir = await temporaryFolder();
  await writeFile(join(dir, "ca.crt"), proxy.certificatePem);
  const env = {
    NODE_EXTRA_CA_CERTS: join(dir, "ca.crt"),
    NODE_OPTIONS: `--require "${support("record-connections.cjs")}"`,
    CONNECTIONS_FILE: join(dir, "connections"),
  };
  const connections = async () => [...new Set((await readFile(env.CONNECTIONS_FILE, "utf8")).trim().split("\n"))];
  return { github, proxy, project, head, dir, env, connections };
}

const tunnelsTo = (...names: string[]) => names.map((name) => `CONNECT ${name}.acme.example:443`);

test("each client of the operator uses the proxy and the private CA, and calls only what the values name", async () => {
  const registry = await startImageRegistry();
  onTestFinished(registry.close);
  const digest = await registry.push("mirror/docker.io/library/node:24", { "a.txt": "a" });
  const other = await startUpstream((_, response) => response.end('{"data": []}'));
  const { proxy, head, dir, env, connections } = await startCompany({
    "images.acme.example": { port: Number(new URL(registry.url).port) },
    ...Object.fromEntries(
      ["llm", "traces", "fetch", "plain"].map((name) => [`${name}.acme.example`, { port: other.port }]),
    ),
  });
  const secrets = await createProject({
    token,
    ...{ "proxy/username": proxyLogin.username, "proxy/password": proxyLogin.password },
    ...{ "images/username": registryLogin.username, "images/password": registryLogin.password },
  });
  const settings = someSettings({
    operator: { ...someSettings().operator, loginsDir: secrets.dir },
    github: { url: githubUrl, apiUrl: `${githubUrl}/api/v3`, tokenFile: join(secrets.dir, "token") },
    mirrors: { images: "images.acme.example/mirror", packages: packagesUrl, npm: "", pypi: "", go: "" },
    registries: { images: [{ host: "images.acme.example", secret: "images" }], packages: [], pullHost: "" },
    proxy: { url: proxy.url, secret: "proxy", noProxy: [], refusesPrivateAddresses: false },
    model: someModel({ baseUrl: "https://llm.acme.example/v1" }),
    telemetry: { url: "https://traces.acme.example", lookback: "1h", limit: 1, services: [] },
  });
  await writeFile(join(dir, "settings.json"), JSON.stringify(settings));

  const program = ["--import=tsx", support("outbound-parts.ts"), join(dir, "settings.json"), repository];
  expect(JSON.parse((await execa(process.execPath, program, { env })).stdout)).toEqual({
    pull: head,
    git: head,
    image: `docker.io/library/node@${digest}`,
    download: "greeting",
    model: 200,
    telemetry: { data: [] },
    fetch: 200,
    request: 200,
  });
  expect(proxy.seen()).toEqual([
    ...tunnelsTo("fetch", "github", "images", "llm", "packages", "traces"),
    "GET http://plain.acme.example",
  ]);
  expect(await connections()).toEqual(["connect 127.0.0.1"]);
});

test("the CLI follows the usual variables, and calls only GitHub, the registry and the model", async () => {
  const model = await startModel({});
  onTestFinished(model.close);
  const { github, proxy, project, env, connections } = await startCompany({
    "llm.acme.example": { port: Number(new URL(model.baseUrl).port) },
  });
  const cwd = await cloneOf(project.dir);
  await gitIn(cwd, "remote", "set-url", "origin", repository);

  const { stdout } = await cli(["run", "--pr", "1", "--json", "--out", await temporaryFolder()], {
    cwd,
    env: {
      ...env,
      ...model.env,
      ...{ https_proxy: proxy.urlWithLogin, no_proxy: "near.example", GIT_SSL_CAINFO: env.NODE_EXTRA_CA_CERTS },
      ...{ GH_HOST: new URL(githubUrl).host, GH_ENTERPRISE_TOKEN: token, GITHUB_API_URL: "" },
      OPENAI_BASE_URL: "https://llm.acme.example/v1",
      npm_config_registry: `${packagesUrl}/npm/`,
    },
  });
  expect(JSON.parse(stdout), stdout).toMatchObject({ verdict: "Passed" });
  expect(new Set(github.requests.map(({ kind }) => kind))).toEqual(new Set(["rest", "git"]));
  expect(model.requests).not.toEqual([]);
  expect(proxy.seen()).toEqual(tunnelsTo("github", "llm", "packages"));
  expect(await connections()).toEqual(["connect 127.0.0.1"]);
});

test("Chromium asks for nothing but the page", async () => {
  const form = '<form method="post"><input name="email"><input type="password" name="password"></form>';
  const site = await startUpstream((_, response) => response.setHeader("content-type", "text/html").end(form));
  const log = join(await temporaryFolder(), "net-log.json");
  const options = launchOptions();
  const browser = await chromium.launch({ ...options, args: [...(options.args ?? []), `--log-net-log=${log}`] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.origin);
  await page.fill("[type=password]", "a password");
  await page.evaluate("document.forms[0].submit()");
  await page.waitForLoadState("networkidle");
  await browser.close();

  const { events } = JSON.parse(await readFile(log, "utf8"));
  const asked = events.flatMap(({ params }) => (params?.url ? new URL(params.url).origin : []));
  expect(new Set(asked)).toEqual(new Set([site.origin]));
});
