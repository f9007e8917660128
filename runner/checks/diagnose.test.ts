import { expect, test } from "vitest";
import { parseConfigFile } from "../../crds/config-file.ts";
import { diagnose } from "./diagnose.ts";

const failed = { service: "web", stage: "start", command: "x", what: "exited with code 1", timedOut: false, log: "" };
const call = { seq: 1, time: 0, from: "server", host: "files.example", request: "GET /a?b=1" };

test.each([
  ["missing-variable", "DATABASE_URL", { log: "Error: DATABASE_URL is required" }],
  ["missing-variable", "SECRET_KEY", { log: "KeyError: 'SECRET_KEY'" }],
  ["missing-variable", "API_TOKEN", { log: 'Missing required environment variable: "API_TOKEN"' }],
  ["missing-variable", "DATABASE_URL", { log: "error: Environment variable not found: DATABASE_URL." }],
  ["missing-variable", "APP_KEY", { log: "sh: 1: APP_KEY: parameter not set or null" }],
  ["missing-program", "pnpm", { log: "/bin/sh: 1: pnpm: not found\n" }],
  ["port", "port: 8080", { what: "was not ready after 1m: it listens on port 8080, not on 3000" }],
  ["port", "taken", { log: "Error: listen EADDRINUSE: address already in use :::3000" }],
  [
    "memory",
    "memory: 4Gi",
    { log: "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory" },
  ],
  ["unmocked-host", "when: GET /a\n", {}, [{ ...call, outcome: "unmocked" }]],
  ["refused-download", "- files.example", {}, [{ ...call, outcome: "download-refused" }]],
])("%s: %s", (cause, mention, symptoms, calls = []) => {
  const diagnosis = diagnose({ ...failed, ...symptoms }, calls);
  expect(diagnosis?.cause).toBe(cause);
  expect(`${diagnosis?.text}${diagnosis?.snippet}`).toContain(mention);
  expect(parseConfigFile(Buffer.from(diagnosis?.snippet ?? ""), "snippet").problems).toBeUndefined();
});

test.each([
  "TypeError: x is not a function",
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find package\n  code: 'MODULE_NOT_FOUND' required",
])("there is no guess for %s", (log) => expect(diagnose({ ...failed, log }, [])).toBeUndefined());
