import { z } from "zod";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { agentTextOf } from "../../agent-output.ts";
import { tryChange } from "../../run.ts";
import { trialLane } from "../jobs.ts";
import { findingFacts } from "../reports.ts";
import { targetOf } from "../target.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import { base, head, pr } from "./inputs.ts";

export const runTool = tool({
  name: "run",
  title: "Run a change",
  description:
    "Builds and starts head and base, drives both through the declared workflows, the tests, and the pages, API and commands that it finds, and gives a verdict. A finding is a failure that was replayed on both sides, with its steps, input, expected and actual result and location. With no arguments it tries the working tree against the default branch.",
  input: {
    head,
    pr,
    base,
    all: z
      .boolean()
      .optional()
      .describe("Reviews the whole project as it is, with no base. Any failure that replays confirm then blocks"),
    seed: z.int().min(0).optional().describe("Another seed makes it try other values. 1 unless given"),
    waitSeconds,
  },
  facts: ["verdict", "reason", "score", "findings"],
  annotations: { ...runsCode, openWorldHint: true },
  use({ base, all, seed, ...input }, { dir, grants, reports }, call) {
    const target = targetOf(input);
    if (all && (base !== undefined || target.pr)) throw new Misuse("all reviews one commit, and takes no base or pr.");
    return call.job(trialLane, async (job) => {
      const { report, out } = await tryChange(dir, { ...target, base, all, seed, ...grants, ...job });
      const { verdict, reason, score, findings } = report;
      const text = await agentTextOf(report, out, { dir, ...target, ...grants });
      if (verdict === "Error") return { text, isError: true };
      await reports.keep({ report, out, tried: { ...target, sha: report.head.sha } }, "run");
      return { text, verdict, reason, score, findings: findingFacts(findings) };
    });
  },
});
