#!/usr/bin/env node
import { parseArgs } from "node:util";
import { execute } from "../src/execute.js";
import { objectionTo } from "../src/policy.js";

const usage = `Usage: guard <command> [options]

Commands:
  run <line>      Run a command line if it is allowed
  check <line>    Say whether a command line is allowed

Options:
  --protect <name>  Protect one more variable or file
  -h, --help        Show this help`;

const options = {
  protect: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
};
const exitCodes = { misused: 2, refused: 3 };

function main() {
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [command, line] = positionals;
  if (values.help) {
    console.log(usage);
    return 0;
  }
  if (!["run", "check"].includes(command) || !line?.trim()) throw new Error("give run or check, and a command line");

  const objection = objectionTo(line, values.protect);
  if (command === "check") console.log(objection ? `refused: ${objection}` : "allowed");
  else if (objection) console.error(`guard: refused: ${objection}`);
  else return execute(line);
  return objection ? exitCodes.refused : 0;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(`guard: ${error.message}`);
  process.exitCode = exitCodes.misused;
}
