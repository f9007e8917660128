import { z } from "zod";
import { asData } from "../../../report/agent/data.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { graphCacheDir } from "../../cache.ts";
import { askImpact, askRelatives } from "../../graph-answers.ts";
import { tool } from "../tool.ts";
import { base, head } from "./inputs.ts";

const maxListed = 100;
const timeoutMs = 5 * 60_000;

export const graphTool = tool({
  name: "graph",
  title: "Ask the code graph",
  description:
    "Answers from the source, across files and services, and starts nothing. callers: what calls, uses or requests the subject. callees: what the subject calls, uses or requests. impact: the routes, pages, commands and functions that lead to the change, which are the ones worth trying.",
  input: {
    question: z.enum(["callers", "callees", "impact"]),
    subject: z
      .string()
      .min(1)
      .max(1000)
      .optional()
      .describe(
        "For callers and callees: a name, Class.method, file:name, file:line, a file, or a route such as GET /orders/7",
      ),
    head,
    base,
  },
  use({ question, subject, ...commits }, { dir, redactor }, call) {
    if (question === "impact" && subject) throw new Misuse("impact is about the whole change, and takes no subject.");
    if (question !== "impact" && !subject) throw new Misuse(`${question} needs a subject.`);
    return call.job("graph", async ({ signal, display: { warn } }) => {
      const options = { dir, ...commits, signal, warn, timeoutMs, cacheDir: graphCacheDir() };
      const { lines } = await (question === "impact"
        ? askImpact(options)
        : askRelatives(question, subject ?? "", options, maxListed));
      return { text: asData(redactor.redact(lines.join("\n")), 20_000) };
    });
  },
});
