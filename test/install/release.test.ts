import { cp, readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { planRelease } from "../../scripts/release/plan.ts";
import { repositoryDir } from "../cluster/harness/paths.ts";
import { condaPrograms } from "../support/conda.ts";
import { temporaryFolder } from "../support/project.ts";

const read = (path: string) => readFile(join(repositoryDir, path), "utf8");
const { version } = JSON.parse(await read("package.json"));
const workflow = await read(".github/workflows/release.yaml");
const registry = "registry.example/acme";

async function withTools() {
  const tools = await condaPrograms("release-tools", ["actionlint>=1.7.12", "shellcheck", "kubernetes-helm"]);
  return execa({ cwd: repositoryDir, env: { PATH: tools + delimiter + process.env.PATH }, reject: false, all: true });
}

test("actionlint passes every workflow", async () => {
  const run = await withTools();
  const list = ["ls-files", "--cached", "--others", ".github/workflows/*.y*ml", "examples/gitops/actions/*.y*ml"];
  const files = (await run("git", list)).stdout.split("\n");
  expect(files).toContain(".github/workflows/release.yaml");
  expect(files).toContain("examples/gitops/actions/trialrun.yaml");
  expect(await run("actionlint", files)).toMatchObject({ all: "", exitCode: 0 });
});

test.for([
  ["an input that the action lacks", "persist-credentials:", "persist-credential:", "is not defined in action"],
  [
    "an output that the job lacks",
    "outputs.charts }}\n    steps",
    "outputs.chart }}\n    steps",
    '"chart" is not defined',
  ],
  ["an unquoted variable", 'docker push "$IMAGE"', "docker push $IMAGE", "SC2086"],
  ["a branch's name in a script", '"$GITHUB_REF_NAME"', '"${{ github.head_ref }}"', "potentially untrusted"],
])("actionlint fails %s", async ([, sound, broken, complaint]) => {
  const run = await withTools();
  const result = await run("actionlint", ["-"], { input: workflow.replace(sound, () => broken) });
  expect(result).toMatchObject({ exitCode: 1, all: expect.stringContaining(complaint) });
});

test("no expression is pasted into a script of the release", () => {
  const scripts = Object.values(parse(workflow).jobs).flatMap(({ steps }) => steps.flatMap(({ run }) => run ?? []));
  expect(scripts).not.toEqual([]);
  expect(scripts.filter((script) => script.includes("${{"))).toEqual([]);
});

test("the workflow's step packages a chart that runs the release's image, and gives the job its outputs", async () => {
  const [run, dir] = [await withTools(), await temporaryFolder()];
  const job = parse(workflow).jobs.package;
  const script = job.steps.find(({ id }) => id === "release").run.replace(" release ", ' "$OUT" ');
  const env = { GITHUB_REF_NAME: `v${version}`, REGISTRY: registry, GITHUB_OUTPUT: join(dir, "outputs"), OUT: dir };
  expect(await run("bash", ["-e", "-c", script], { env })).toMatchObject({ all: "", exitCode: 0 });

  const lines = (await readFile(env.GITHUB_OUTPUT, "utf8")).trim().split("\n");
  const outputs = Object.fromEntries(lines.map((line) => line.split("=")));
  const image = `${registry}/trialrun:${version}`;
  expect(outputs).toMatchObject({ host: "registry.example", image, charts: `oci://${registry}/charts` });
  expect(Object.keys(outputs)).toEqual(expect.arrayContaining(Object.keys(job.outputs)));

  const chart = join(dir, `trialrun-chart-${version}.tgz`);
  const { all } = await run("helm", ["template", "trialrun", chart, "--namespace", "trialrun"]);
  const named = all.match(new RegExp(`[\\w./]*trialrun:${version}`, "g"));
  expect([...new Set(named)], all).toEqual([image]);
});

test.for([
  ["v99.0.0", registry, /package.json is .*version in Chart.yaml is .*appVersion in .*values.yaml is/],
  [version, registry, /is not a version/],
  [`v${version}+build`, registry, /is not a version/],
  [`v${version}`, "", /REGISTRY must be/],
  [`v${version}`, "registry.example/Acme", /REGISTRY must be/],
])("the tag %s with the registry '%s' is refused", async ([tag, registry, complaint]) => {
  await expect(planRelease(repositoryDir, tag, registry)).rejects.toThrow(complaint);
});

test("a chart that was left at the last version is refused", async () => {
  const dir = await temporaryFolder();
  await cp(join(repositoryDir, "charts"), join(dir, "charts"), { recursive: true });
  await writeFile(join(dir, "package.json"), '{"version": "99.0.0"}');
  await expect(planRelease(dir, "v99.0.0", registry)).rejects.toThrow(
    "The tag is v99.0.0, but version in Chart.yaml is",
  );
});
