import { z } from "zod";
import { durationPattern, parseDuration } from "../lib/duration.ts";

export const maxSteps = 500;
export const maxParallel = 50;

export const durationSchema = z
  .string()
  .max(32)
  .regex(durationPattern, "must be a duration with a unit, such as 30s or 5m");

const someText = z.string().min(1);

export const requestLinePattern = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) +(\S.*)$/i;

export const targetSchema = z.union([
  someText.describe("The accessible name or the label of a control"),
  z.strictObject({ role: someText, name: z.string().optional() }),
  z.strictObject({ testId: someText }),
  z.strictObject({ css: someText }),
]);
export type Target = z.infer<typeof targetSchema>;

const service = someText.optional().describe("The service to address, when it is not the main one");

const variableName = z.string().regex(/^[A-Za-z_]\w*$/, "must be letters, digits and underscores");
const save = (sources: RegExp, examples: string) =>
  z
    .record(variableName, z.string().regex(sources, `must say where the value is, such as ${examples}`))
    .optional()
    .describe("Variables to keep for later steps, which write them as ${name}");

/** What an action can do that shows in no text. */
export const effectSchema = z.enum([
  "elements",
  "fields",
  "canvas",
  "storage",
  "clipboard",
  "print",
  "media",
  "dialog",
]);
export type Effect = z.infer<typeof effectSchema>;

const pageExpectationSchema = z
  .strictObject({
    text: someText.optional(),
    noText: someText.optional(),
    value: someText.optional().describe("Must be in what a visible field holds"),
    url: someText.optional(),
    download: someText.optional().describe("Must be in the name of a file that the browser has downloaded"),
    effect: effectSchema.optional().describe("What the last action must have changed or used"),
  })
  .refine((expectation) => Object.keys(expectation).length > 0, "needs text, noText, value, url, download or effect");

const statusSchema = z.int().min(100).max(599);

const filePartSchema = z.strictObject({
  file: z.string().describe("The name of the file. Its ending gives the content type"),
  content: z.string(),
  encoding: z.literal("base64").optional(),
});
export type FilePart = z.infer<typeof filePartSchema>;

const requestStepSchema = z
  .strictObject({
    request: z.string().regex(requestLinePattern, "must be a method and a path, such as POST /api/orders"),
    service,
    headers: z.record(z.string(), z.string()).optional(),
    anonymous: z.boolean().optional().describe("Sends none of the user's cookies and tokens, and keeps none"),
    json: z.unknown().optional(),
    form: z.record(z.string(), z.string()).optional(),
    multipart: z
      .record(z.string(), z.union([z.string(), filePartSchema, z.array(filePartSchema)]))
      .optional()
      .describe("A form whose fields are text, a file or a list of files"),
    body: z.string().optional(),
    expect: z
      .strictObject({
        status: statusSchema.optional(),
        json: z.unknown().optional().describe("Matches a subset"),
        text: someText.optional().describe("Must be in the body"),
        noText: someText.optional().describe("Must not be in the body"),
      })
      .optional(),
    save: save(/^(json([.[].+)?|headers\..+|text|status)$/, "json.id, headers.location or text"),
  })
  .refine(
    (step) => ["json", "form", "multipart", "body"].filter((key) => key in step).length <= 1,
    "takes only one of json, form, multipart and body",
  );

const runStepSchema = z.strictObject({
  run: someText.describe("A shell command, run in the service's folder"),
  service,
  stdin: z.string().optional(),
  timeout: durationSchema.optional().describe("In place of timeouts.step"),
  tests: z
    .boolean()
    .optional()
    .describe("The command runs a test suite, with the server stopped. Each test that fails is a failure"),
  expect: z
    .strictObject({
      exitCode: z
        .union([z.int().min(0).max(255), z.literal("any")])
        .optional()
        .describe("0 unless given. With any, only a crash fails"),
      stdout: someText.optional().describe("Must be in standard output"),
      stderr: someText.optional().describe("Must be in standard error"),
    })
    .optional(),
  save: save(/^(json([.[].+)?|stdout)$/, "stdout or json.id"),
});

const startStepSchema = z.strictObject({
  start: someText.describe("A command that starts the service's server, in place of the one that runs"),
  service,
});

const parallelStepSchema = z.strictObject({
  parallel: z.array(requestStepSchema).min(2).max(maxParallel).describe("Requests that are sent at the same moment"),
  expect: z
    .strictObject({ statuses: z.array(statusSchema).describe("The statuses of the replies, in any order") })
    .optional(),
});

const mailStepSchema = z.strictObject({
  mail: someText.describe("The address that a message must be sent to"),
  subject: someText.optional().describe("Must be in its subject"),
  expect: z.strictObject({ text: someText.optional(), noText: someText.optional() }).optional(),
  follow: z
    .union([someText, z.boolean()])
    .optional()
    .describe("Opens a link: the one with this in its words or its address, or with true the first into the app"),
  save: save(/^(link|code|subject|text)$/, "link or code"),
});

const upgradeStepSchema = z.strictObject({
  upgrade: z
    .literal(true, "must be true")
    .describe("The steps before run on base. Here the commit takes over its data"),
});

export const waitSchema = durationSchema.refine(
  (text) => !durationPattern.test(text) || parseDuration(text) <= 60_000,
  "must be at most 1m",
);

/** A step is known by its first key here. Steps are stored as users write them, so a report's steps can be pasted. */
export const stepSchema = z.union([
  z.strictObject({ visit: someText, service }),
  z.strictObject({ click: targetSchema }),
  z.strictObject({ doubleClick: targetSchema }),
  z.strictObject({ hover: targetSchema }),
  z.strictObject({ drag: targetSchema, to: targetSchema }),
  z.strictObject({ fill: targetSchema, value: z.string() }),
  z.strictObject({ select: targetSchema, value: z.string() }),
  z.strictObject({ check: targetSchema }),
  z.strictObject({ uncheck: targetSchema }),
  z.strictObject({ press: someText }),
  z.strictObject({
    upload: targetSchema,
    file: someText.describe("The name of the file"),
    content: z.string(),
    encoding: z.literal("base64").optional(),
  }),
  requestStepSchema,
  runStepSchema,
  startStepSchema,
  parallelStepSchema,
  mailStepSchema,
  upgradeStepSchema,
  z.strictObject({ wait: waitSchema.describe("Lets time pass, for what an app does by itself") }),
  z.strictObject({ expect: pageExpectationSchema }),
]);

export type Step = z.infer<typeof stepSchema>;
export type RequestStep = z.infer<typeof requestStepSchema>;
export type RunStep = z.infer<typeof runStepSchema>;
export type StartStep = z.infer<typeof startStepSchema>;
export type ParallelStep = z.infer<typeof parallelStepSchema>;
export type MailStep = z.infer<typeof mailStepSchema>;
export type UpgradeStep = z.infer<typeof upgradeStepSchema>;
export type BrowserStep = Exclude<
  Step,
  RequestStep | RunStep | StartStep | ParallelStep | MailStep | UpgradeStep | { wait: string }
>;
export type PageExpectation = z.infer<typeof pageExpectationSchema>;

export const isBrowserStep = (step: Step): step is BrowserStep =>
  ["request", "run", "start", "parallel", "mail", "upgrade", "wait"].every((key) => !(key in step));

export const isPageCheck = (step: Step): boolean => isBrowserStep(step) && "expect" in step;

export const upgrades = (steps: Step[]): boolean => steps.some((step) => "upgrade" in step);

export const opensPage = (step: Step): boolean => "visit" in step || ("mail" in step && Boolean(step.follow));

export function parseRequestLine(line: string): { method: string; path: string } {
  const [, method = "GET", path = "/"] = requestLinePattern.exec(line) ?? [];
  return { method: method.toUpperCase(), path };
}

export const variableNameSchema = z.string().regex(/^[A-Za-z_][\w.]*$/, "is not a variable name");
export const envSchema = z.record(variableNameSchema, z.string());

export const workflowSchema = z.strictObject({
  name: someText.max(200),
  as: someText.optional().describe("A user whose login steps come first"),
  env: envSchema.optional().describe("Variables for every service while it runs, such as feature flags"),
  steps: z.array(stepSchema).min(1).max(maxSteps),
});
export type Workflow = z.infer<typeof workflowSchema>;
