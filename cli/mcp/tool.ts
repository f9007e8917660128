import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { oneLine, shorten } from "../../lib/text.ts";
import { type Answer, errorAnswer, type Facts, factsSchema, resultOf } from "./answer.ts";
import type { Job, Work } from "./job.ts";
import type { Workspace } from "./workspace.ts";

/** Many clients give up on a call after 60 s. */
const usualWaitSeconds = 45;

export const waitSeconds = z
  .int()
  .min(0)
  .max(600)
  .optional()
  .describe(`How long to wait before answering STILL RUNNING. ${usualWaitSeconds} unless given`);

/** What a tool can do with the call that it serves. */
export interface Call {
  /** Starts a job and waits for it. Cancelling the call cancels the job, whose id nobody else has. */
  job(lane: string, work: Work): Promise<Answer>;
  watch(job: Job): Promise<Answer>;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Shape;
  /** Its structured content. A tool that gives pictures has none, since some clients would show only that. */
  facts?: (keyof Facts)[];
  /** Where it differs from a tool that only reads, and only on this machine. */
  annotations?: ToolAnnotations;
  use(input: z.infer<z.ZodObject<Shape>>, workspace: Workspace, call: Call): Answer | Promise<Answer>;
}

/** For a tool that runs the project's code. It does so on a copy. */
export const runsCode: ToolAnnotations = { readOnlyHint: false, destructiveHint: false };

export type Tool = (server: McpServer, workspace: Workspace) => void;

export function tool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, title, description, input, facts, use } = definition;
  const mask = Object.fromEntries(["text", "job", ...(facts ?? [])].map((key) => [key, true]));
  const config = {
    title,
    description,
    // Strict, so that an option which does not exist is refused and not ignored.
    inputSchema: z.strictObject(input) as z.ZodObject,
    outputSchema: facts && factsSchema.pick(mask as Partial<Record<keyof Facts, true>>),
    annotations: { readOnlyHint: true, openWorldHint: false, ...definition.annotations },
  };
  return (server, workspace) => {
    server.registerTool(name, config, async (args, extra) => {
      const call = callOf(name, waitSeconds.parse(args.waitSeconds) ?? usualWaitSeconds, workspace, extra);
      const attempt = async () => use(args as z.infer<z.ZodObject<Shape>>, workspace, call);
      const answer = await attempt().catch((error) => errorAnswer(error, workspace.redactor));
      return resultOf(answer, workspace.redactor, facts !== undefined && !answer.image);
    });
  };
}

function callOf(
  name: string,
  seconds: number,
  { jobs }: Workspace,
  { signal, _meta, sendNotification }: RequestHandlerExtra<ServerRequest, ServerNotification>,
): Call {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  function onProgress(text: string): void {
    if (progressToken === undefined) return;
    progress += 1;
    const params = { progressToken, progress, message: shorten(oneLine(text), 160) };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }
  const watch = (job: Job) => job.watch({ ms: seconds * 1000, signal, onProgress });
  return {
    watch,
    async job(lane, work) {
      signal.throwIfAborted();
      const job = jobs.start(name, lane, work);
      return watch(job).finally(() => signal.aborted && job.cancel());
    },
  };
}
