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
  z.strictObject({
    role: someText.describe("Its ARIA role"),
    name: z.string().optional().describe("Its accessible name"),
  }),
  z.strictObject({ testId: someText.describe("Its data-testid") }),
  z.strictObject({ css: someText.describe("A CSS selector") }),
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
    text: someText.optional().describe("Must be on the page"),
    noText: someText.optional().describe("Must not be on the page"),
    value: someText.optional().describe("Must be in what a visible field holds"),
    url: someText.optional().describe("Must be in the page's address"),
    download: someText.optional().describe("Must be in the name of a file that the browser has downloaded"),
    effect: effectSchema.optional().describe("What the last action must have changed or used"),
  })
  .refine((expectation) => Object.keys(expectation).length > 0, "needs text, noText, value, url, download or effect");

const statusSchema = z.int().min(100).max(599);

const filePartSchema = z.strictObject({
  file: z.string().describe("The name of the file. Its ending gives the content type"),
  content: z.string().describe("What the file holds"),
  encoding: z.literal("base64").optional().describe("For content of bytes"),
});
export type FilePart = z.infer<typeof filePartSchema>;

export const requestStepSchema = z
  .strictObject({
    request: z
      .string()
      .regex(requestLinePattern, "must be a method and a path, such as POST /api/orders")
      .describe("Sends a request, such as POST /api/orders"),
    service,
    headers: z.record(z.string(), z.string()).optional().describe("Request headers"),
    anonymous: z.boolean().optional().describe("Sends none of the user's cookies and tokens, and keeps none"),
    json: z.unknown().optional().describe("A JSON body"),
    form: z.record(z.string(), z.string()).optional().describe("A URL-encoded form"),
    multipart: z
      .record(z.string(), z.union([z.string(), filePartSchema, z.array(filePartSchema)]))
      .optional()
      .describe("A form whose fields are text, a file or a list of files"),
    body: z.string().optional().describe("A body of text"),
    expect: z
      .strictObject({
        status: statusSchema.optional().describe("Its HTTP status"),
        json: z.unknown().optional().describe("Must be a subset of its JSON"),
        text: someText.optional().describe("Must be in the body"),
        noText: someText.optional().describe("Must not be in the body"),
      })
      .optional()
      .describe("What must hold of the reply"),
    save: save(/^(json([.[].+)?|headers\..+|text|status)$/, "json.id, headers.location or text"),
  })
  .refine(
    (step) => ["json", "form", "multipart", "body"].filter((key) => key in step).length <= 1,
    "takes only one of json, form, multipart and body",
  );

const runStepSchema = z.strictObject({
  run: someText.describe("A shell command, run in the service's folder"),
  service,
  stdin: z.string().optional().describe("Its standard input"),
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
    .optional()
    .describe("What must hold of the result"),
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
    .optional()
    .describe("What must hold of the replies"),
});

const mailStepSchema = z.strictObject({
  mail: someText.describe("Opens the newest unread message to this address, once there is one"),
  subject: someText.optional().describe("Must be in its subject"),
  expect: z
    .strictObject({
      text: someText.optional().describe("Must be in it"),
      noText: someText.optional().describe("Must not be in it"),
    })
    .optional()
    .describe("What must hold of the message"),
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
  z.strictObject({ visit: someText.describe("Opens a page by its path, or reloads it"), service }),
  z.strictObject({ click: targetSchema.describe("Clicks a control") }),
  z.strictObject({ doubleClick: targetSchema.describe("Double-clicks a control") }),
  z.strictObject({ hover: targetSchema.describe("Points at a control") }),
  z.strictObject({ drag: targetSchema.describe("Drags a control"), to: targetSchema.describe("Where it is dropped") }),
  z.strictObject({
    fill: targetSchema.describe("Types into a field"),
    value: z.string().describe("The text to enter or choose"),
  }),
  z.strictObject({
    select: targetSchema.describe("Chooses from a list"),
    value: z.string().describe("The text to enter or choose"),
  }),
  z.strictObject({ check: targetSchema.describe("Ticks a box") }),
  z.strictObject({ uncheck: targetSchema.describe("Clears a box") }),
  z.strictObject({ press: someText.describe("Presses a key, as Playwright names it, such as Enter") }),
  z.strictObject({
    upload: targetSchema.describe("Gives a file to a file input, or to a button that asks for one"),
    file: someText.describe("The name of the file"),
    content: z.string().describe("What the file holds"),
    encoding: z.literal("base64").optional().describe("For content of bytes"),
  }),
  requestStepSchema,
  runStepSchema,
  startStepSchema,
  parallelStepSchema,
  mailStepSchema,
  upgradeStepSchema,
  z.strictObject({ wait: waitSchema.describe("Lets up to 1m pass, for what an app does by itself") }),
  z.strictObject({ expect: pageExpectationSchema.describe("Waits until this holds of the page") }),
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
  name: someText.max(200).describe("Names the workflow in reports. No two may be the same"),
  as: someText.optional().describe("A user whose login steps come first"),
  env: envSchema.optional().describe("Variables for every service while it runs, such as feature flags"),
  steps: z.array(stepSchema).min(1).max(maxSteps).describe("Performed in order"),
});
export type Workflow = z.infer<typeof workflowSchema>;
