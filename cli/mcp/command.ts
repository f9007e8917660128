import { type Command, InvalidArgumentError, Option } from "commander";
import { durationPattern, parseDuration } from "../../lib/duration.ts";
import { appCommand, memoryOption } from "../options.ts";

function idleTime(text: string): number {
  const ms = durationPattern.test(text) ? parseDuration(text) : 0;
  if (ms >= 1000 && ms <= parseDuration("24h")) return ms;
  throw new InvalidArgumentError("It must be a duration from 1s to 24h, such as 30m.");
}

export function addMcpCommand(program: Command): void {
  appCommand(program, "mcp")
    .description(
      "Serve runs, replays, the graph and live sessions to a coding agent, over MCP on standard input and output",
    )
    .argument("[dir]", "the project's folder", ".")
    .addOption(
      new Option("--idle-timeout <duration>", "how long a live session may go unused before it is closed")
        .argParser(idleTime)
        .default(idleTime("15m"), "15m"),
    )
    .addOption(memoryOption())
    .action(async (dir, options) => {
      await (await import("./serve.ts")).serve(dir, { ...options, version: program.version() ?? "" });
    });
}
