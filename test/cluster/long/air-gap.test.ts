import { expect, onTestFinished, test } from "vitest";
import { formatImage, parseImage } from "../../../lib/image-reference.ts";
import { manifestType } from "../../../operator/registry/repository.ts";
import { startGitHub } from "../../support/github/github.ts";
import { modelKey, modelName, startModel } from "../../support/model.ts";
import { greeting, lockedProject, startPackageMirror } from "../../support/package-mirror.ts";
import { configWith, createProject, serverSource } from "../../support/project.ts";
import { proxyLogin, startProxy } from "../../support/proxy.ts";
import { kubectl } from "../harness/clients.ts";
import { connectCluster } from "../harness/index.ts";
import { deleteAllRuns, install, operatorNamespace, release, teamNamespace } from "../support/installation.ts";
import { reportOf } from "../support/operator.ts";
import { getJson, Run } from "../support/runs.ts";

const [githubUrl, packagesUrl] = ["https://github.acme.example", "https://packages.acme.example"];
const [token, packagesToken] = ["token-of-the-company-4Kd9", "token-of-the-mirror-8Lq1"];

/** Gives an image of the node's registry a second name there, as copying it to a mirror would. */
async function copyImage(reference: string, name: string, tag: string): Promise<void> {
  const from = parseImage(reference);
  const call = async (method: string, path: string, body?: string) => {
    const headers = { accept: manifestType, "content-type": manifestType };
    const reply = await fetch(`http://${from.host}/v2/${path}`, { method, headers, body });
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status}`);
    return reply.text();
  };
  const manifest = await call("GET", `${from.name}/manifests/${from.version}`);
  const { config, layers } = JSON.parse(manifest);
  for (const { digest } of [config, ...layers])
    await call("POST", `${name}/blobs/uploads/?mount=${digest}&from=${from.name}`);
  await call("PUT", `${name}/manifests/${tag}`, manifest);
}

// No name outside the cluster resolves in it, so whatever has such a name is reached through the proxy or not at all.
test("behind mirrors, a proxy and a private CA, an unchanged app passes, and nothing else is called", async (context) => {
  const cluster = await connectCluster();
  context.skip(cluster.kind === "kind", "The nodes of kind trust no registry that could be the mirror.");
  const { host: mirrorHost, version } = parseImage(cluster.images.trialrun);
  await copyImage(cluster.images.trialrun, "mirror/docker.io/library/trialrun", version);
  await copyImage(cluster.images.toolchain, "mirror/docker.io/library/node", "24-bookworm");

  const github = await startGitHub({ token, publicUrl: githubUrl });
  const packages = await startPackageMirror({ url: packagesUrl, token: packagesToken });
  const model = await startModel({}, { host: cluster.hostAddress });
  const { hostname, port } = new URL(`http://${mirrorHost}`);
  const sites = {
    "github.acme.example": { port: github.port },
    "packages.acme.example": { port: packages.port },
    "images.acme.example": { host: hostname, port: Number(port) },
  };
  const proxy = await startProxy(sites, cluster.hostAddress);
  for (const server of [github, packages, model, proxy]) onTestFinished(server.close);

  const installation = await install(
    () => ({
      image: { reference: `trialrun:${version}` },
      sandbox: { toolchainImage: "node:24-bookworm" },
      github: { url: githubUrl, tokenSecret: { name: "company-github" } },
      policy: {
        access: [{ namespaces: [teamNamespace], repositories: [`${githubUrl}/acme/*`] }],
        images: ["node:*"],
        downloadHosts: [],
      },
      mirrors: { images: `${mirrorHost}/mirror`, packages: packagesUrl },
      registries: {
        // The node pulls from it in plain HTTP, and the operator by way of the proxy.
        images: [{ host: mirrorHost, url: "https://images.acme.example" }],
        packages: [{ url: packagesUrl, secret: "packages" }],
      },
      proxy: { url: proxy.url, secret: "proxy" },
      privateCA: { secret: "private-ca" },
      model: { name: modelName, baseUrl: model.baseUrl, keySecret: { name: "model" } },
    }),
    {
      "company-github": { token },
      packages: { token: packagesToken },
      proxy: proxyLogin,
      "private-ca": { "ca.crt": proxy.certificatePem },
      model: { "api-key": modelKey },
    },
  );
  onTestFinished(installation.close);
  onTestFinished(deleteAllRuns);

  const page = `<script src="https://unpkg.com/greeting@1.0.0/index.js"></script><script>document.write("Page " + greeting)</script>`;
  const server = (end: string) =>
    serverSource({ "GET /": `html(\`Server \${greeting}${end} ${page}\`)` }, 'require("greeting");');
  const steps = [{ visit: "/" }, { expect: { text: `Server ${greeting}` } }, { expect: { text: `Page ${greeting}` } }];
  const resources = { memory: "256Mi" };
  const project = await createProject({
    // The registry that the toolchain is set to stands for the public one. The policy does not list it.
    ...lockedProject(`http://${cluster.hostAddress}:${cluster.registryPort}/`),
    "server.js": server("."),
    "trialrun.yaml": configWith(steps, {
      services: {
        web: { install: "npm ci", start: "node server.js", resources },
        worker: { image: "node:24-bookworm", command: ["sleep", "infinity"], resources },
      },
    }),
  });
  await project.commit({ "server.js": server("!") });
  await github.addRepository("acme/app", project.dir);
  await github.openPullRequest("acme/app", { number: 1, head: "change", base: "main", title: "Exclaim" });

  const run = await Run.apply("air-gap", { repository: `${githubUrl}/acme/app`, pullRequest: 1, keepFor: "5m" });
  const status = await run.finished();
  expect(status.verdict, status.message).toBe("Passed");
  await expect.poll(() => github.comments("acme/app", 1).at(-1)?.body, { timeout: 60_000 }).toContain("Passed");
  expect(proxy.seen()).toEqual(
    Object.keys(sites)
      .sort()
      .map((name) => `CONNECT ${name}:443`),
  );
  expect(packages.paths).toContain("/npm/greeting/-/greeting-1.0.0.tgz");
  expect(model.requests).not.toEqual([]);

  const { items: pods } = await getJson<{ items: object[] }>("pods", "-n", status.namespace);
  const images = pods
    .flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers])
    .map(({ image }) => image);
  expect(new Set(images.map((image) => formatImage({ ...parseImage(image), version: "any" })))).toEqual(
    new Set(["node", "trialrun"].map((name) => `${mirrorHost}/mirror/docker.io/library/${name}:any`)),
  );
  const whatLeaves = [
    await kubectl(["get", "pods,secrets,configmaps", "-n", status.namespace, "-o", "json"]),
    await kubectl(["logs", "-n", operatorNamespace, `deployment/${release}`]),
    JSON.stringify(await reportOf(status)),
  ];
  for (const secret of [proxyLogin.password, new URL(proxy.url).host, packagesToken])
    expect(whatLeaves.join()).not.toContain(secret);
});
