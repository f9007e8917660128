import { Console } from "node:console";
import { once } from "node:events";
import { realpath, stat } from "node:fs/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { RunError } from "../../crds/verdict.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { checkDownloadHosts, localRedactor } from "../local-run.ts";
import { watchForStop } from "../stop.ts";
import { instructions } from "./instructions.ts";
import { Jobs } from "./jobs.ts";
import { Sessions } from "./live/sessions.ts";
import { Reports } from "./reports.ts";
import { withTemporaryRoot } from "./temporary-root.ts";
import { findingTools } from "./tools/findings.ts";
import { graphTool } from "./tools/graph.ts";
import { jobTools } from "./tools/jobs.ts";
import { lookTool } from "./tools/look.ts";
import { performTool } from "./tools/perform.ts";
import { proveTool } from "./tools/prove.ts";
import { replayTool } from "./tools/replay.ts";
import { runTool } from "./tools/run.ts";
import { sessionTools } from "./tools/sessions.ts";
import type { Grants, Workspace } from "./workspace.ts";

interface ServeOptions extends Grants {
  version: string;
  idleTimeout: number;
}

const tools = [
  runTool,
  ...findingTools,
  replayTool,
  graphTool,
  ...sessionTools,
  performTool,
  lookTool,
  proveTool,
  ...jobTools,
];

/** Serves one client until it leaves or a signal comes, and leaves nothing behind. */
export async function serve(named: string, { version, idleTimeout, ...grants }: ServeOptions): Promise<void> {
  const dir = await folderAt(named);
  checkDownloadHosts(grants.allowDownload);
  // Standard output is the protocol's, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  if (process.stdin.isTTY) console.error("This is an MCP server, for a coding agent to start. Ctrl-C ends it.");

  const redactor = localRedactor();
  const complain = (error: unknown) => console.error(shorten(oneLine(redactor.redact(messageOf(error))), 500));
  // What a cancelled job still throws must not end the others.
  const { signal, release } = watchForStop(complain);
  await withTemporaryRoot(async () => {
    const jobs = new Jobs();
    const sessions = new Sessions(idleTimeout);
    const workspace: Workspace = { dir, grants, redactor, jobs, sessions, reports: new Reports() };
    const mcp = new McpServer({ name: "trialrun", title: "Trialrun", version }, { instructions });
    for (const register of tools) register(mcp, workspace);
    mcp.server.onerror = complain;
    await new Promise<unknown>((end, fail) => {
      mcp.server.onclose = () => end(undefined);
      process.stdin.once("end", end).once("close", end);
      process.stdout.once("error", end);
      (signal.aborted ? Promise.resolve() : once(signal, "abort")).then(end);
      mcp.connect(new StdioServerTransport()).catch(fail);
    });
    // The transport stays open, so that calls under way are still answered.
    await Promise.all([jobs.close(), sessions.closeAll()]);
  }).finally(release);
  process.stdin.destroy();
}

async function folderAt(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) throw new RunError("RepositoryNotFound", `${path} is not a folder.`);
  return realpath(path);
}
