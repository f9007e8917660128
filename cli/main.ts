#!/usr/bin/env node
import { CommanderError } from "commander";
import { exitCodes, RunError } from "../crds/verdict.ts";
import { proxyingFrom, unusableProxyVariables } from "../lib/proxy.ts";
import { printable } from "../lib/text.ts";
import { createProgram } from "./program.ts";

// A reader that leaves early, such as `head`, must change neither the exit code nor the clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const proxying = proxyingFrom(process.env);
if (proxying) (await import("../lib/proxy-router.ts")).proxyAllRequests(proxying);
for (const name of proxying ? [] : unusableProxyVariables(process.env))
  console.error(`Warning: ${name} is ignored, as it names no http:// or https:// proxy.`);

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof RunError) console.error(printable(`Error: ${error.message}`));
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : exitCodes.Error;
}
