// A program, since Node reads a private CA only at its start. It wires the operator's clients as operator/start/assemble.ts
// does, has each make a call, and prints what they got. Its arguments are a settings file and a repository.
import { Hono } from "hono";
import { request } from "undici";
import { parseImage } from "../../lib/image-reference.ts";
import { Redactor } from "../../lib/redact.ts";
import { openNetwork } from "../../operator/air-gap/network.ts";
import { GitHubApi } from "../../operator/github/api.ts";
import { Credentials } from "../../operator/github/credentials.ts";
import { GitRemote } from "../../operator/github/git-remote.ts";
import { findPull } from "../../operator/github/pulls.ts";
import { describeImage } from "../../operator/registry/describe.ts";
import { Logins } from "../../operator/registry/logins.ts";
import { Registries } from "../../operator/registry/registries.ts";
import { DownloadRelay } from "../../operator/server/download-relay.ts";
import { loadSettings } from "../../operator/settings.ts";
import { askUpstream, below } from "../../operator/upstream/ask.ts";
import { findTraces } from "../../operator/upstream/jaeger.ts";

const [file = "", repository = ""] = process.argv.slice(2);
const settings = await loadSettings(file);
const redactor = new Redactor();
const proxying = await openNetwork(settings, redactor);
const credentials = new Credentials(settings.github, redactor);
const logins = new Logins(settings, redactor);
const grant = { repository, ownCommits: true };
const signal = AbortSignal.timeout(60_000);

const image = parseImage("node:24");
const images = await new Registries(settings, logins, proxying).repository(image, grant);
const downloads = new DownloadRelay(settings, logins, undefined, proxying);
const relay = new Hono().get("/", (c) => {
  c.set("caller", { uid: "run", attempt: 1, grant });
  return downloads.handle(c);
});
const model = below(settings.model.baseUrl, "/chat/completions");

const results = {
  pull: (await findPull(new GitHubApi(settings.github, credentials).remote(repository), 1))?.head.sha,
  git: await new GitRemote(credentials).resolve(repository, "change"),
  image: (await describeImage(images, image))?.image.reference,
  download: (await (await relay.request(`/?url=${settings.mirrors.packages}/npm/greeting`)).json()).name,
  model: (await askUpstream(model, { body: "{}", maxBytes: 1000, signal })).statusCode,
  telemetry: await findTraces(settings.telemetry, "web", { signal }),
  fetch: (await fetch("https://fetch.acme.example", { signal })).status,
  request: (await request("http://plain.acme.example", { signal })).statusCode,
};
process.stdout.write(JSON.stringify(results), () => process.exit(0));
