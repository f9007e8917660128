import { z } from "zod";
import { declaredMocksSchema, hostPatternSchema } from "./mock.ts";
import { durationSchema, envSchema, stepSchema, variableNameSchema, waitSchema, workflowSchema } from "./step.ts";

export const configFileNames = ["trialrun.yaml", "trialrun.yml"];
export const maxServices = 20;

export { durationSchema };

export const serviceNameSchema = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,39}$/, "must start with a letter and have only a-z, 0-9, - and _ (40 at most)");

export const imageSchema = z
  .string()
  .max(400)
  .regex(/^[a-z0-9][\w.:/@-]*$/i, "must be an image reference, such as node:24");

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
  dir: z
    .string()
    .refine((dir) => !dir.startsWith("/") && !dir.split("/").includes(".."), "must be a folder inside the project")
    .optional()
    .describe("Where the commands run"),
  image: imageSchema.optional().describe("The image that runs the commands, or the preset, in a cluster"),
  install: command("Installs dependencies; may download"),
  build: command("Builds the service; may download"),
  migrate: command("Prepares the data before the first start"),
  start: command("Starts the server and keeps running; gets PORT"),
  job: z.string().min(1).optional().describe("Runs once to its end, before the services that need this one"),
  port: z.int().min(1).max(65_535).optional().describe("The port that the server listens on"),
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

/** The shape of trialrun.yaml. Rules that span keys are in `config-rules.ts`. */
export const configSchema = z.strictObject({
  version: z.literal(1, "must be 1").optional(),
  services: z.record(serviceNameSchema, serviceSchema).optional(),
  downloads: z.array(hostPatternSchema).optional().describe("More hosts that install and build may download from"),
  decoys: z
    .array(variableNameSchema)
    .max(100)
    .optional()
    .describe("Variables filled with fake secrets that are watched for"),
  mocks: declaredMocksSchema.optional().describe("Replies for outside hosts"),
  users: z.record(z.string().min(1), z.array(stepSchema)).optional().describe("Login steps, by user"),
  workflows: z.array(workflowSchema).max(200).optional(),
  explore: z
    .strictObject({
      seed: z.int().min(0).optional().describe("The same seed gives the same choices. 1 unless given"),
      skip: z.array(explorerNameSchema).optional().describe("Explorers that do not run"),
    })
    .optional(),
  timeouts: z
    .strictObject({
      build: durationSchema.optional().describe("For each of install, build, migrate and seed"),
      start: durationSchema.optional().describe("From start to ready"),
      step: durationSchema.optional().describe("For one step of a workflow"),
      watch: waitSchema.optional().describe("How long a server is watched after it is ready; 0 switches it off"),
      shrink: durationSchema.optional().describe("For shrinking one finding; 0 switches it off"),
      explore: durationSchema.optional().describe("For all explorers together; 0 switches them off"),
      test: durationSchema.optional().describe("For one run of the project's tests or its linter"),
    })
    .optional(),
});
export type Config = z.infer<typeof configSchema>;

export const defaultTimeouts = {
  build: "10m",
  start: "60s",
  step: "10s",
  watch: "3s",
  shrink: "20s",
  explore: "2m",
  test: "3m",
} as const;
