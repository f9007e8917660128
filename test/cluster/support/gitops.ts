import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { parse, parseAllDocuments } from "yaml";
import { helm, kubectl } from "../harness/clients.ts";

const examples = fileURLToPath(new URL("../../../examples/gitops", import.meta.url));
const read = (path: string) => readFile(join(examples, path), "utf8");
const exampleRepository = "https://github.com/acme/store";

export interface Inputs {
  repository: string;
  number: number;
  sha: string;
}

/** What Argo CD would apply for a pull request: the ApplicationSet's template, filled in and given to Helm. */
export async function renderForArgo({ repository, number, sha }: Inputs): Promise<string> {
  const text = (await read("argocd/applicationset.yaml"))
    .replaceAll("{{ .number }}", String(number))
    .replaceAll("{{ .head_sha }}", sha)
    .replace(exampleRepository, repository);
  const { metadata, spec } = parse(text).spec.template;
  const values = spec.source.helm.parameters.map(
    ({ name, value, forceString }) => `--set${forceString ? "-string" : ""}=${name}=${value}`,
  );
  return helm(["template", metadata.name, join(examples, "argocd/run"), ...values]);
}

/** What Flux would apply, and the object whose health it would then wait for. */
export async function renderForFlux({ repository, number, sha }: Inputs) {
  const inputs = { id: String(number), sha };
  const text = (await read("flux/pull-requests.yaml"))
    .replace(/<< inputs\.(\w+)( \| quote)? >>/g, (_, name, quote) =>
      quote ? JSON.stringify(inputs[name]) : inputs[name],
    )
    .replaceAll(exampleRepository, repository);
  const { postBuild, healthChecks } = parseAllDocuments(text)[1].toJS().spec.resources[0].spec;
  const built = await kubectl(["kustomize", join(examples, "flux/run")]);
  return { manifest: built.replace(/\$\{(\w+)\}/g, (_, name) => postBuild.substitute[name]), checked: healthChecks[0] };
}

/** Runs the health script in Lua 5.1, the version that Argo CD embeds, with nothing in sight but the object. */
export async function argoHealth(object: object): Promise<{ status: string; message: string }> {
  const [script] = Object.values(parse(await read("argocd/argocd-cm.yaml")).data);
  const input = `local health = setfenv(assert(loadstring(${lua(script)})), { obj = ${lua(object)} })()
io.write(health.status, "\\n", health.message)`;
  const [status, ...message] = (await execa("lua5.1", ["-"], { input })).stdout.split("\n");
  return { status, message: message.join("\n") };
}

function lua(value: unknown): string {
  if (typeof value === "string") return `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join("")}"`;
  if (typeof value !== "object" || value === null) return String(value ?? "nil");
  const fields = Object.entries(value).map(([key, item]) =>
    Array.isArray(value) ? lua(item) : `[${lua(key)}] = ${lua(item)}`,
  );
  return `{ ${fields.join(", ")} }`;
}
