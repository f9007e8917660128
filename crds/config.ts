import { z } from "zod";
import { declaredMocksSchema, hostPatternSchema } from "./mock.ts";
import { maxRuleLength } from "./rule.ts";
import {
  durationSchema,
  envSchema,
  maxSteps,
  stepSchema,
  variableNameSchema,
  waitSchema,
  workflowSchema,
} from "./step.ts";

export const configFileNames = ["trialrun.yaml", "trialrun.yml"];
export const maxServices = 20;
export const maxMounts = 40;
export const maxWorkflows = 200;

export { durationSchema };

export const serviceNameSchema = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,39}$/, "must start with a letter and have only a-z, 0-9, - and _ (40 at most)");

export const imageSchema = z
  .string()
  .max(400)
  .regex(/^[a-z0-9][\w.:/@-]*$/i, "must be an image reference, such as node:24");

/** In an image's name, each stands for the commit of the side. */
export const commitMarks = /\$\{(commit|shortCommit)\}/g;

const imageTemplateSchema = z
  .string()
  .refine(
    (image) => imageSchema.safeParse(image.replace(commitMarks, "0")).success,
    "must be an image reference, such as node:24 or acme/shop:${commit}",
  );

const insideProject = (noun: string) =>
  z
    .string()
    .refine((path) => !path.startsWith("/") && !path.split("/").includes(".."), `must be a ${noun} inside the project`);

export const containerPathSchema = z
  .string()
  .max(300)
  .regex(/^(\/(?!\.\.?(\/|$))[^/:\p{Cc}]+)+\/?$/u, "must be an absolute path, such as /data");

const portSchema = z.int().min(1).max(65_535);
const wordsSchema = z.union([z.array(z.string()), z.string()]);

export const resourcesSchema = z.strictObject({
  cpu: z
    .string()
    .regex(
      /^([1-9]\d{0,5}m|[1-9]\d{0,2}(\.\d{1,3})?|0\.0{0,2}[1-9]\d{0,2})$/,
      "must be a CPU amount, such as 500m or 2",
    )
    .optional(),
  memory: z
    .string()
    .regex(/^[1-9]\d{0,5}(Mi|Gi)$/, "must be a size in Mi or Gi, such as 512Mi")
    .optional(),
});
export type Resources = z.infer<typeof resourcesSchema>;

const command = (purpose: string) =>
  z
    .union([z.string().min(1), z.literal(false)])
    .optional()
    .describe(`${purpose}. false switches off what was detected`);

const presetNameSchema = z.enum(["postgres", "mysql", "mariadb", "redis", "mongodb"]);
export type PresetName = z.infer<typeof presetNameSchema>;

export const presetPorts = { postgres: 5432, mysql: 3306, mariadb: 3306, redis: 6379, mongodb: 27_017 } as const;

const readySchema = z.union([
  z
    .string()
    .regex(/^\/\S*$/, "must be a path, such as /healthz")
    .describe("A path that then answers below 500"),
  z.strictObject({ run: z.string().min(1).describe("A command that then succeeds") }),
]);

const serviceSchema = z.strictObject({
  preset: presetNameSchema.optional().describe("A database, which needs no commands"),
  main: z.boolean().optional().describe("Steps that name no service address this one"),
  dir: insideProject("folder").optional().describe("Where the commands run, or a Dockerfile's context"),
  paths: z.array(z.string().min(1)).max(100).optional().describe("Globs of the files that the service is made of"),
  image: imageTemplateSchema
    .optional()
    .describe(
      "In a cluster: the toolchain, the preset's image, an image to run as it is, or one that CI makes of ${commit}",
    ),
  dockerfile: insideProject("file").optional().describe("In a cluster: builds the service's image"),
  target: z
    .string()
    .regex(/^[a-z][\w.-]*$/i, "must be a stage's name")
    .optional()
    .describe("The Dockerfile's stage"),
  args: envSchema.optional().describe("The Dockerfile's build arguments"),
  entrypoint: wordsSchema.optional().describe("In place of the image's ENTRYPOINT"),
  command: wordsSchema.optional().describe("In place of the image's CMD"),
  workdir: containerPathSchema.or(z.literal("/")).optional().describe("In place of the image's WORKDIR"),
  user: z
    .string()
    .regex(/^[\w.-]+(:[\w.-]+)?$/, "must be USER or USER:GROUP")
    .optional()
    .describe("In place of the image's USER"),
  data: z
    .array(containerPathSchema)
    .max(maxMounts)
    .optional()
    .describe("More folders of the image that a reset puts back"),
  mounts: z
    .record(containerPathSchema, insideProject("file or folder"))
    .optional()
    .describe("Files and folders of the project, by their path in the image"),
  install: command("Installs dependencies; may download"),
  build: command("Builds the service; may download"),
  migrate: command("Prepares the data before the first start"),
  start: command("Starts the server and keeps running; gets PORT"),
  job: z.string().min(1).optional().describe("Runs once to its end, before the services that need this one"),
  port: portSchema.optional().describe("The port that the server listens on"),
  publish: z
    .record(z.string().regex(/^[1-9]\d{0,4}$/, "must be a port"), portSchema)
    .optional()
    .describe("Ports of localhost, and the service's own that they lead to"),
  aliases: z
    .array(z.string().regex(/^[\w.-]{1,200}$/, "must be a host name"))
    .max(20)
    .optional()
    .describe("More names for it"),
  ready: readySchema.optional().describe("How to tell that the server is ready. Without it, an open port is enough"),
  seed: command("Fills in test data, once the server is ready"),
  seedEachTime: z
    .boolean()
    .optional()
    .describe("Whether seed runs after every reset, for an app that keeps its data in memory"),
  test: command("Runs the project's tests"),
  lint: command("Runs the project's linter"),
  programs: z
    .record(z.string().regex(/^[\w.@-]+$/, "must be a program's name"), z.string().min(1))
    .optional()
    .describe("The project's command-line programs: the name that its README uses, and the command that runs it here"),
  needs: z.array(z.string()).optional().describe("Services that must be ready first"),
  env: envSchema.optional(),
  resources: resourcesSchema.optional().describe("Limits in a cluster"),
});
export type ServiceConfig = z.infer<typeof serviceSchema>;

export const explorerNameSchema = z.enum(["crawler", "api", "commands", "faults", "tests", "upgrade"]);
export type ExplorerName = z.infer<typeof explorerNameSchema>;

const agentNameSchema = z.enum(["review", "setup", "fix"]);
export type AgentName = z.infer<typeof agentNameSchema>;

const composeSchema = z.strictObject({
  files: z.array(insideProject("file")).min(1).max(10).optional().describe("Each is laid over those before it"),
  profiles: z.array(z.string()).optional(),
  env: envSchema.optional().describe("Variables for interpolation, over those of .env"),
  app: z.array(z.string()).optional().describe("Services whose published image the branch's build replaces"),
  skip: z.array(z.string()).optional().describe("Services that are left out"),
});
export type ComposeConfig = z.infer<typeof composeSchema>;

const textsSchema = z.union([z.array(z.string().min(1).max(300)).max(100), z.string().min(1).max(300)]);
const scopeSchema = textsSchema.optional().describe("Globs of the files that it holds for. Without them, all");
const ruleTextSchema = z.string().trim().min(1).max(maxRuleLength);

const declaredRuleSchema = z.union([
  ruleTextSchema,
  z.strictObject({
    text: ruleTextSchema,
    paths: scopeSchema,
    forbid: textsSchema.optional().describe("Code that gets a note wherever it is added, with no model"),
  }),
]);

const documentPathSchema = insideProject("file, folder or glob").min(1).max(300);
const documentSchema = z.union([documentPathSchema, z.strictObject({ path: documentPathSchema, paths: scopeSchema })]);

/** The shape of trialrun.yaml. Rules that span keys are in `config-rules.ts`. */
export const configSchema = z.strictObject({
  version: z.literal(1, "must be 1").optional(),
  compose: z
    .union([insideProject("file").min(1), z.boolean(), composeSchema])
    .optional()
    .describe("Takes services from a compose file: true for the usual one, a path, or settings"),
  services: z.record(serviceNameSchema, serviceSchema).optional(),
  downloads: z.array(hostPatternSchema).optional().describe("More hosts that install and build may download from"),
  decoys: z
    .array(variableNameSchema)
    .max(100)
    .optional()
    .describe("Variables filled with fake secrets that are watched for"),
  mocks: declaredMocksSchema.optional().describe("Replies for outside hosts"),
  users: z.record(z.string().min(1), z.array(stepSchema).max(maxSteps)).optional().describe("Login steps, by user"),
  workflows: z.array(workflowSchema).max(maxWorkflows).optional(),
  explore: z
    .strictObject({
      seed: z.int().min(0).optional().describe("The same seed gives the same choices. 1 unless given"),
      skip: z.array(explorerNameSchema).optional().describe("Explorers that do not run"),
    })
    .optional(),
  agents: z
    .strictObject({
      skip: z.array(agentNameSchema).optional().describe("Agents that do not run"),
      tokens: z.int().min(1).optional().describe("Read and written by the model in one run"),
      steps: z.int().min(1).optional().describe("Performed by all agents together"),
    })
    .optional(),
  rules: z.array(declaredRuleSchema).max(500).optional().describe("The team's conventions. They shape notes only"),
  docs: z.array(documentSchema).max(100).optional().describe("More files, folders or globs to take rules from"),
  telemetry: z
    .array(insideProject("file or folder").min(1))
    .max(100)
    .optional()
    .describe("Exports of production traffic: OTLP JSON, Jaeger, HAR or access logs"),
  timeouts: z
    .strictObject({
      build: durationSchema.optional().describe("For each of install, build, migrate and seed"),
      image: durationSchema.optional().describe("For CI to push the image of a commit"),
      start: durationSchema.optional().describe("From start to ready"),
      step: durationSchema.optional().describe("For one step of a workflow"),
      watch: waitSchema.optional().describe("How long a server is watched after it is ready; 0 switches it off"),
      shrink: durationSchema.optional().describe("For shrinking one finding; 0 switches it off"),
      explore: durationSchema.optional().describe("For all explorers together; 0 switches them off"),
      test: durationSchema.optional().describe("For one run of the project's tests or its linter"),
      agents: durationSchema.optional().describe("For all agents together; 0 switches them off"),
    })
    .optional(),
});
export type Config = z.infer<typeof configSchema>;

export const defaultTimeouts = {
  build: "10m",
  image: "10m",
  start: "60s",
  step: "10s",
  watch: "3s",
  shrink: "20s",
  explore: "2m",
  test: "3m",
  agents: "10m",
} as const;
