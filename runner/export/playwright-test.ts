import { defaultTimeouts } from "../../crds/config.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { isBrowserStep } from "../../crds/step.ts";
import { parseDuration } from "../../lib/duration.ts";
import { sum } from "../../lib/lists.ts";
import { joinBlocks, oneLine, shorten } from "../../lib/text.ts";
import { assetIn } from "../checks/missing-asset.ts";
import { literal, objectOf } from "./expressions.ts";
import { recorderSource } from "./spec-browser.ts";
import { type Helper, helperSources } from "./spec-helpers.ts";
import { isExportable, StatementWriter } from "./statements.ts";

const browserSettings = {
  viewport: { width: 1280, height: 800 },
  locale: "en-US",
  timezoneId: "UTC",
  contextOptions: { reducedMotion: "reduce" },
};

/**
 * The source of a `@playwright/test` spec that does a reproduction's steps. There is none for a failed start,
 * nor for steps that read mail or upgrade, since the test would have no inbox and no base.
 */
export function playwrightTest(reproduction: Reproduction, origin: string): string | undefined {
  const { finding, workflow, services, timeouts } = reproduction;
  if (!workflow?.steps.every(isExportable)) return undefined;
  const writer = new StatementWriter(services, origin);
  const statements = workflow.steps.flatMap((step, index) => (isExportable(step) ? writer.write(step, index + 1) : []));
  const uses = (helper: Helper) => writer.helpers.has(helper);
  const only = (isNeeded: boolean, ...lines: string[]) => (isNeeded ? lines : []);
  const stepTimeout = parseDuration(timeouts?.step ?? defaultTimeouts.step);
  const waits = sum(workflow.steps.map((step) => ("wait" in step ? parseDuration(step.wait) : 0)));
  const expectsEffect = workflow.steps.some((step) => isBrowserStep(step) && "expect" in step && step.expect.effect);
  const checksServer = finding.kind === "crash" && uses("address");

  const body = [
    `test.setTimeout(${workflow.steps.length + 3} * STEP_TIMEOUT${waits > 0 ? ` + ${waits}` : ""});`,
    ...only(uses("browser"), "const user = await openBrowser(context);"),
    ...only(uses("browser") && (uses("request") || checksServer), "const { request } = context;"),
    ...only(uses("variables"), "const saved = Object.create(null);"),
    "",
    ...statements,
    ...only(uses("browser"), "await user.finish();"),
    ...only(checksServer, "", "// The server is still there.", "await sleep(500);", "await request.head(BASE_URL);"),
  ];
  const fixtures = uses("browser") ? "{ context }" : uses("request") ? "{ request }" : "";
  const sleeps = uses("browser") || checksServer || workflow.steps.some((step) => "wait" in step);
  const sections = [
    headerOf(reproduction, uses("command")),
    [
      ...only(uses("command"), 'import { spawnSync } from "node:child_process";'),
      ...only(sleeps, 'import { setTimeout as sleep } from "node:timers/promises";'),
      'import { expect, test } from "@playwright/test";',
    ],
    [
      ...only(uses("address"), `const BASE_URL = process.env.BASE_URL ?? ${literal(origin)};`),
      ...only(writer.namedServices.size > 0, `const SERVICE_URLS = ${serviceUrls(writer.namedServices, services)};`),
      ...only(
        uses("browser"),
        'const APP_HOSTS = ["localhost", "127.0.0.1", new URL(BASE_URL).hostname];',
        `const FAILS_ON_HYDRATION = ${finding.kind === "hydration-error"};`,
        `const MISSING_ASSET = ${literal(finding.kind === "missing-asset" ? assetIn(finding.title) : null)};`,
      ),
      `const STEP_TIMEOUT = ${stepTimeout};`,
    ],
    only(uses("browser"), `test.use(${literal(browserSettings)});`),
    [
      `test(${literal(oneLine(workflow.name))}, async (${fixtures}) => {`,
      ...body.map((line) => line && `  ${line}`),
      "});",
    ],
    only(uses("browser"), `const RECORDER = ${expectsEffect ? recorderSource : "undefined"};`),
    ...Object.entries(helperSources).map(([helper, source]) => only(uses(helper as Helper), source)),
  ];
  return `${joinBlocks(sections)}\n`;
}

/** Text is quoted even here, since tools take orders from comments. */
function headerOf({ finding, workflow, mocks = {} }: Reproduction, runsCommands: boolean): string[] {
  const hosts = Object.keys(mocks);
  return [
    `Trialrun found: ${literal(shorten(oneLine(finding.title), 200))}`,
    "This test fails while that stands. Start the app with fresh data first, and set BASE_URL if it is elsewhere.",
    ...(workflow?.env ? [`Start it with these variables: ${literal(workflow.env)}`] : []),
    ...(runsCommands ? ["It runs the workflow's shell commands, from the project's root: read them first."] : []),
    hosts.length > 0
      ? `These hosts were mocked, and this test does not mock them: ${hosts.map(literal).join(", ")}`
      : "No host was mocked.",
  ].map((line) => `// ${line}`);
}

function serviceUrls(names: Set<string>, services: Reproduction["services"]): string {
  const sources = [...names].map((name) => {
    const port = services?.[name]?.port;
    const fallback = port ? literal(`http://localhost:${port}`) : "BASE_URL";
    return [name, `process.env.BASE_URL_${name.toUpperCase().replace(/\W/g, "_")} ?? ${fallback}`];
  });
  return objectOf(Object.fromEntries(sources));
}
