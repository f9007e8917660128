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
    .optional()
    .describe("The CPU limit, such as 500m or 2"),
  memory: z
    .string()
    .regex(/^[1-9]\d{0,5}(Mi|Gi)$/, "must be a size in Mi or Gi, such as 512Mi")
    .optional()
    .describe("The memory limit, such as 512Mi or 2Gi"),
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
  preset: presetNameSchema.optional().describe("Runs a database server, which needs no commands"),
  main: z.boolean().optional().describe("Steps that name no service address this one"),
  dir: insideProject("folder").optional().describe("The folder in which the commands run, or a Dockerfile's context"),
  paths: z
    .array(z.string().min(1))
    .max(100)
    .optional()
    .describe(
      "Globs of the service's files, where ! excludes. If every service of base has them, a change to no such file is skipped",
    ),
  image: imageTemplateSchema
    .optional()
    .describe(
      "In a cluster: the toolchain, the preset's image, an image to run as it is, or one that CI makes of ${commit}",
    ),
  dockerfile: insideProject("file")
    .optional()
    .describe("In a cluster: builds the service's image from this file of the project"),
  target: z
    .string()
    .regex(/^[a-z][\w.-]*$/i, "must be a stage's name")
    .optional()
    .describe("The Dockerfile's stage to build"),
  args: envSchema.optional().describe("The Dockerfile's build arguments"),
  entrypoint: wordsSchema.optional().describe("Replaces the image's ENTRYPOINT. No shell reads it"),
  command: wordsSchema.optional().describe("Replaces the image's CMD. No shell reads it"),
  workdir: containerPathSchema.or(z.literal("/")).optional().describe("Replaces the image's WORKDIR"),
  user: z
    .string()
    .regex(/^[\w.-]+(:[\w.-]+)?$/, "must be USER or USER:GROUP")
    .optional()
    .describe("Replaces the image's USER"),
  data: z
    .array(containerPathSchema)
    .max(maxMounts)
    .optional()
    .describe(
      "Folders of the image that a reset restores, besides its volumes and mounted folders. Other files stay as they are",
    ),
  mounts: z
    .record(containerPathSchema, insideProject("file or folder"))
    .optional()
    .describe(
      "Files and folders of the project, by their path in the image, as in {/etc/nginx/nginx.conf: deploy/nginx.conf}",
    ),
  install: command("Installs dependencies; may download"),
  build: command("Builds the service; may download"),
  migrate: command("Prepares the data once, before the first start"),
  start: command("Starts the server and keeps running; gets PORT. A command-line project has none"),
  job: z
    .string()
    .min(1)
    .optional()
    .describe(
      "In place of migrate and start: a command that runs once to its end, before the services that need this one",
    ),
  port: portSchema
    .optional()
    .describe(
      "The port that the server listens on. Without it, PORT is 3000 for the main service and counts up for the others, and a server that listens elsewhere is followed there",
    ),
  publish: z
    .record(z.string().regex(/^[1-9]\d{0,4}$/, "must be a port"), portSchema)
    .optional()
    .describe("Maps ports of localhost to the service's own, as in {8080: 80}"),
  aliases: z
    .array(z.string().regex(/^[\w.-]{1,200}$/, "must be a host name"))
    .max(20)
    .optional()
    .describe("More host names for the service"),
  ready: readySchema
    .optional()
    .describe(
      "A path that answers below 500 once the server is ready, or a command. Without it, an open port is enough",
    ),
  seed: command("Fills in test data, once the server is ready"),
  seedEachTime: z
    .boolean()
    .optional()
    .describe(
      "Runs seed again after every reset, for an app that keeps its data in memory. By default it does when seed changed no file but logs",
    ),
  test: command("Runs the project's tests"),
  lint: command("Runs the project's linter"),
  programs: z
    .record(z.string().regex(/^[\w.@-]+$/, "must be a program's name"), z.string().min(1))
    .optional()
    .describe(
      "The project's command-line programs: the name that its README uses, and the command that runs it, as in {todo: node bin/todo.js}",
    ),
  needs: z.array(z.string()).optional().describe("Services that must be ready first"),
  env: envSchema.optional().describe("Variables for all of the service's commands. A side gets none of your own"),
  resources: resourcesSchema.optional().describe("Limits in a cluster. Both sides get head's"),
});
export type ServiceConfig = z.infer<typeof serviceSchema>;

export const explorerNameSchema = z.enum(["crawler", "api", "commands", "faults", "tests", "upgrade"]);
export type ExplorerName = z.infer<typeof explorerNameSchema>;

const agentNameSchema = z.enum(["review", "setup", "fix"]);
export type AgentName = z.infer<typeof agentNameSchema>;

const composeSchema = z.strictObject({
  files: z
    .array(insideProject("file"))
    .min(1)
    .max(10)
    .optional()
    .describe(
      "Compose files, each merged over those before it. By default, the usual file in the project's folder and its override",
    ),
  profiles: z.array(z.string()).optional().describe("The profiles to switch on. By default, those in COMPOSE_PROFILES"),
  env: envSchema.optional().describe("Variables for interpolation, over those of .env. None of your own is used"),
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
    text: ruleTextSchema.describe("The convention, in a sentence or two"),
    paths: scopeSchema,
    forbid: textsSchema.optional().describe("Code that gets a note wherever it is added, with no model"),
  }),
]);

const documentPathSchema = insideProject("file, folder or glob").min(1).max(300);
const documentSchema = z.union([
  documentPathSchema,
  z.strictObject({
    path: documentPathSchema.describe("A file, a folder or a glob in the project"),
    paths: scopeSchema,
  }),
]);

export const defaultAgentBudget = { tokens: 1_000_000, steps: 300 };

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

const timeout = (name: keyof typeof defaultTimeouts, description: string, schema = durationSchema) =>
  schema.optional().meta({ description, default: defaultTimeouts[name] });

/** The shape of trialrun.yaml. Rules that span keys are in `config-rules.ts`. */
export const configSchema = z.strictObject({
  version: z.literal(1, "must be 1").optional().describe("The version of this format"),
  compose: z
    .union([insideProject("file").min(1), z.boolean(), composeSchema])
    .optional()
    .describe("Takes services from a compose file: true for the usual one, a path, or settings"),
  services: z
    .record(serviceNameSchema, serviceSchema)
    .optional()
    .describe("The app's processes and databases, by name. What is left out is detected"),
  downloads: z
    .array(hostPatternSchema)
    .optional()
    .describe("More hosts that install and build may download from. Read from base"),
  decoys: z
    .array(variableNameSchema)
    .max(100)
    .optional()
    .describe("Variables filled with fake secrets that are watched for"),
  mocks: declaredMocksSchema
    .optional()
    .describe("Replies for outside hosts, by name or *.DOMAIN. The first rule that fits answers"),
  users: z
    .record(z.string().min(1), z.array(stepSchema).max(maxSteps))
    .optional()
    .describe("The steps that log each user in, by the user's name"),
  workflows: z
    .array(workflowSchema)
    .max(maxWorkflows)
    .optional()
    .describe("Steps that must keep working. Each workflow runs on both sides, from fresh data"),
  explore: z
    .strictObject({
      seed: z.int().min(0).optional().describe("The same seed gives the same choices. 1 unless given"),
      skip: z
        .array(explorerNameSchema)
        .optional()
        .describe("Explorers that do not run. upgrade is the check of migrations"),
    })
    .optional()
    .describe("Settings for the explorers, which try what no workflow declares. Read from base"),
  agents: z
    .strictObject({
      skip: z.array(agentNameSchema).optional().describe("Agents that do not run"),
      tokens: z.int().min(1).optional().meta({
        description: "How many tokens the model may read and write in one run",
        default: defaultAgentBudget.tokens,
      }),
      steps: z.int().min(1).optional().meta({
        description: "How many steps and restarts all investigators may take together",
        default: defaultAgentBudget.steps,
      }),
    })
    .optional()
    .describe("Budgets for a model's agents. Read from base"),
  rules: z
    .array(declaredRuleSchema)
    .max(500)
    .optional()
    .describe("The team's conventions. Breaking one gives a note, and never changes the verdict. Read from base"),
  docs: z
    .array(documentSchema)
    .max(100)
    .optional()
    .describe("More files, folders or globs to take rules from. Read from base"),
  telemetry: z
    .array(insideProject("file or folder").min(1))
    .max(100)
    .optional()
    .describe(
      "Files or folders with exports of production traffic: OTLP JSON, Jaeger, HAR or access logs. Read from base",
    ),
  timeouts: z
    .strictObject({
      build: timeout("build", "For each of install, build, migrate and seed"),
      image: timeout("image", "For CI to push the image of a commit"),
      start: timeout("start", "From start to ready"),
      step: timeout("step", "For one step. A page on which nothing moves is given half of it"),
      watch: timeout("watch", "How long a server is watched after it is ready; 0 switches it off", waitSchema),
      shrink: timeout("shrink", "For shrinking one finding; 0 switches it off"),
      explore: timeout("explore", "For all explorers together; 0 switches them off"),
      test: timeout("test", "For one run of the project's tests or its linter"),
      agents: timeout("agents", "For all agents together; 0 switches them off"),
    })
    .optional()
    .describe("Time limits, each a duration such as 30s or 5m. Read from base"),
});
export type Config = z.infer<typeof configSchema>;
