import { readFileSync } from "node:fs";
import { parse, parseAllDocuments, stringify } from "yaml";
import { z } from "zod";
import { faultyChangeSchema } from "../../bench/accuracy/corpus.ts";
import { configSchema } from "../../crds/config.ts";
import { formatProblems, merge, parseConfigFile, parseConfigValue } from "../../crds/config-file.ts";
import { isMap } from "../../crds/lenient-read.ts";
import { apiGroup, apiVersionName, specSchema } from "../../crds/pull-request-run.ts";
import { reproductionSchema } from "../../crds/reproduction.ts";
import { stepSchema } from "../../crds/step.ts";
import { watchSpecSchema } from "../../crds/watched-repository.ts";
import { type Problem, parseYamlFile } from "../../crds/yaml-file.ts";
import { chartValuesSchema } from "../../operator/chart/values.ts";
import { ignoredKeys, serviceSchema } from "../../runner/project/compose/schema.ts";

/** What a YAML example can be. It claims an example by its outline, and then holds it to a schema. */
interface Kind {
  name: string;
  claims(value: unknown, file: string): boolean;
  problems(value: unknown): string[];
}

export const chartDefaults = parse(readFileSync("charts/trialrun/values.yaml", "utf8"));

const bytesOf = (value: unknown) => Buffer.from(stringify(value));
const lines = ({ problems }: { problems?: Problem[] }) =>
  (problems ?? []).map((problem) => formatProblems([{ ...problem, line: undefined }]).replace(/^: /, ""));

/** As Trialrun reads a file, which takes a number where text is wanted. */
const readBy = (schema: z.ZodType) => (value: unknown) => lines(parseYamlFile(bytesOf(value), "", schema));
/** As Helm and the API server do, which convert nothing. */
const heldTo = (schema: z.ZodType) => (value: unknown) =>
  schema.safeParse(value).error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}`) ?? [];

const hasKeyOf = (shape: object) => (value: unknown) => isMap(value) && Object.keys(value).some((key) => key in shape);
const isCompose = (file: string) => /compose\.ya?ml$/.test(file);
const apiGroupOf = (value: unknown) =>
  isMap(value) && value.kind ? String(value.apiVersion).split("/")[0] : undefined;

const metadata = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9.-]*$/),
  namespace: z.string().optional(),
  labels: z.record(z.string(), z.string()).optional(),
  annotations: z.record(z.string(), z.string()).optional(),
});
const resource = (kind: string, spec: z.ZodType) =>
  z.strictObject({ apiVersion: z.literal(`${apiGroup}/${apiVersionName}`), kind: z.literal(kind), metadata, spec });
const resourceSchema = z.discriminatedUnion("kind", [
  resource("PullRequestRun", specSchema),
  resource("WatchedRepository", watchSpecSchema),
]);

const anyValues = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]));
const composeSchema = z.strictObject({
  services: z.record(z.string(), serviceSchema.extend(anyValues([...ignoredKeys.keys()])).strict()),
  ...anyValues(["name", "include", "volumes", "networks", "secrets", "configs"]),
});

const ours: Kind[] = [
  {
    name: "trialrun.yaml",
    // An example of nothing but comments is an empty config.
    claims: (value, file) => !isCompose(file) && (value === null || hasKeyOf(configSchema.shape)(value)),
    problems: (value) => lines(parseConfigFile(bytesOf(value), "")),
  },
  {
    name: "steps",
    claims: Array.isArray,
    problems: (steps) => readBy(z.object({ steps: z.array(stepSchema) }))({ steps }),
  },
  { name: "a reproduction", claims: hasKeyOf({ finding: true }), problems: readBy(reproductionSchema) },
  {
    name: "a resource",
    claims: (value) => apiGroupOf(value) === apiGroup,
    problems: (value: { spec?: { config?: unknown; run?: { config?: unknown } } }) => [
      ...heldTo(resourceSchema)(value),
      ...lines(parseConfigValue(value.spec?.config ?? value.spec?.run?.config, "")),
    ],
  },
  {
    name: "Helm values",
    claims: hasKeyOf(chartValuesSchema.shape),
    problems: (value) => heldTo(chartValuesSchema)(merge(chartDefaults, value)),
  },
  { name: "a compose file", claims: (_, file) => isCompose(file), problems: readBy(composeSchema) },
  {
    name: "changes of the corpus",
    claims: (value) => Array.isArray(value) && value.some(hasKeyOf({ edits: true })),
    problems: heldTo(z.array(faultyChangeSchema)),
  },
];

// Their makers' schemas are not at hand, so only the outline is checked. test/cluster renders and applies the GitOps
// examples, and test/install runs actionlint on the workflow.
const anyMap = z.record(z.string(), z.unknown());
const ofOtherTools: Kind[] = [
  {
    name: "an object of Argo CD or Flux",
    claims: (value) => ["argoproj.io", "fluxcd.controlplane.io"].includes(apiGroupOf(value)),
    problems: heldTo(z.strictObject({ apiVersion: z.string(), kind: z.string(), metadata, spec: anyMap })),
  },
  {
    name: "a kustomization",
    claims: (value) => apiGroupOf(value) === "kustomize.config.k8s.io",
    problems: heldTo(z.looseObject({ kind: z.literal("Kustomization"), resources: z.array(z.string()) })),
  },
  {
    name: "a chart's description",
    claims: (_, file) => file.endsWith("/Chart.yaml"),
    problems: heldTo(z.looseObject({ apiVersion: z.literal("v2"), name: z.string(), version: z.string() })),
  },
  {
    name: "a patch of a ConfigMap",
    claims: hasKeyOf({ data: true }),
    problems: heldTo(z.strictObject({ data: z.record(z.string(), z.string()) })),
  },
  {
    name: "a workflow of GitHub Actions",
    claims: hasKeyOf({ jobs: true }),
    problems: heldTo(
      z.looseObject({
        on: z.union([z.string(), z.array(z.string()), anyMap]),
        jobs: z.record(z.string(), z.looseObject({ "runs-on": z.string(), steps: z.array(anyMap) })),
      }),
    ),
  },
];

/** An example is sound when one of the kinds that claim it accepts it: `telemetry`, say, is a key of two. */
export function yamlProblems(text: string, file = ""): string[] {
  return [...parseAllDocuments(text, { merge: true })].flatMap((document) => {
    if (document.errors.length > 0) return document.errors.map(({ message }) => message);
    const value = document.toJS();
    const verdicts = [...ours, ...ofOtherTools]
      .filter((kind) => kind.claims(value, file))
      .map((kind) => kind.problems(value).map((problem) => `as ${kind.name}: ${problem}`));
    if (verdicts.length === 0) return ["no kind in test/docs/yaml-kinds.ts claims this YAML"];
    return verdicts.some((problems) => problems.length === 0) ? [] : verdicts.flat();
  });
}
