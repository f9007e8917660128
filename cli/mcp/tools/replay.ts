import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { realPathInside } from "../../../lib/inside.ts";
import { asInlineData } from "../../../report/agent/data.ts";
import { renderAgentReplay } from "../../../report/agent/replay.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { readReproduction, replayHere } from "../../replay.ts";
import { lines } from "../answer.ts";
import { trialLane } from "../jobs.ts";
import { isWorkingTree, type Tried, targetOf, whereToReplay } from "../target.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { findingId, head, pr } from "./inputs.ts";

export const replayTool = tool({
  name: "replay",
  title: "Replay a finding",
  description:
    "Builds the working tree as it is now, and replays one finding's steps on it from fresh data. It answers Gone, Still fails, or Blocked when an earlier step cannot be taken, which is no pass. Call it after a mend: it is much quicker than a run. Give either id or file.",
  input: {
    id: findingId.optional(),
    file: z
      .string()
      .min(1)
      .max(4096)
      .optional()
      .describe("A reproduction.yaml in the project's folder, or one that this server wrote"),
    head,
    pr,
    waitSeconds,
  },
  facts: ["replay"],
  annotations: { ...runsCode, openWorldHint: true },
  async use(input, workspace, call) {
    const { dir, grants, redactor } = workspace;
    const asked = targetOf(input);
    const { path, tried } = await locate(input, workspace);
    const reproduction = await readReproduction(path);
    return call.job(trialLane, async (job) => {
      const target = isWorkingTree(asked) ? await whereToReplay(tried, dir) : asked;
      const replay = await replayHere(reproduction, dir, { ...target, ...grants, ...job });
      const text = lines(
        renderAgentReplay(replay, redactor.redactValue(reproduction.finding)),
        `tried: ${isWorkingTree(target) ? "the working tree" : asInlineData(target.head ?? `#${target.pr?.number}`)}`,
        isWorkingTree(asked) &&
          !isWorkingTree(target) &&
          "That is where it was found. Check it out to mend it, and replays will try the working tree.",
      );
      return { text, replay: replay.result };
    });
  },
});

async function locate(
  { id, file }: { id?: string; file?: string },
  { dir, reports }: Workspace,
): Promise<{ path: string; tried?: Tried }> {
  if (id !== undefined && file === undefined) {
    const { out, finding, tried } = reports.find(id);
    return { path: join(out.dir, finding.reproduction), tried };
  }
  if (id !== undefined || file === undefined) throw new Misuse("Give either id or file.");
  const own = reports.withReproduction(resolve(file));
  if (own) return { path: resolve(file), tried: own.tried };
  // One answer for what is missing and what is outside, so that it tells nothing of other folders.
  const path = await realPathInside(dir, resolve(dir, file));
  if (path && (await stat(path)).isFile()) return { path };
  throw new Misuse(`${asInlineData(file)} is no file in the project's folder, and this server reads no other.`);
}
