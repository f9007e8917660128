import { z } from "zod";
import { agentTextOf } from "../../agent-output.ts";
import { tryChange } from "../../run.ts";
import { trialLane } from "../jobs.ts";
import { findingFacts } from "../reports.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import { base, head } from "./inputs.ts";

export const runTool = tool({
  name: "run",
  title: "Run a change",
  description:
    "Builds and starts head and base, drives both through the declared workflows, the tests, and the pages, API and commands that it finds, and gives a verdict. A finding is a failure that was replayed on both sides, with its steps, input, expected and actual result and location. With no arguments it tries the working tree against the default branch.",
  input: {
    head,
    base,
    seed: z.int().min(0).optional().describe("Another seed makes it try other values. 1 unless given"),
    waitSeconds,
  },
  facts: ["verdict", "reason", "score", "findings"],
  annotations: { ...runsCode, openWorldHint: true },
  use: ({ waitSeconds: _, ...choice }, { dir, grants, reports }, call) =>
    call.job(trialLane, async (duty) => {
      const { report, out } = await tryChange(dir, { ...choice, ...grants, ...duty });
      const { verdict, reason, score, findings } = report;
      const tried = choice.head === undefined ? undefined : report.head.sha;
      const text = await agentTextOf(report, out, { dir, head: choice.head, ...grants });
      if (verdict === "Error") return { text, isError: true };
      await reports.keep({ report, out, head: tried }, "run");
      return { text, verdict, reason, score, findings: findingFacts(findings) };
    }),
});
