import { z } from "zod";
import { lenientRead } from "../../../crds/lenient-read.ts";
import { maxRecorded } from "../../../runner/agents/review/workbench.ts";
import { offeredSteps } from "../../../runner/agents/tools/steps.ts";
import { lines } from "../answer.ts";
import { sightsAnswer } from "../live/sights.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import { session } from "./inputs.ts";

const maxStepsLength = 1024 * 1024;

const strictStep = z.union(offeredSteps);

/** Read as in the config, which forgives a number for a text and names the key that is wrong. */
const step = z.preprocess((input, context) => {
  const { value, issues } = lenientRead(strictStep, input);
  for (const issue of issues.slice(0, 3)) context.addIssue({ code: "custom", ...issue });
  return value;
}, strictStep);

const description = `Performs steps on a session's app as one user, whose browser and requests share cookies and tokens, and records them. It gives what each step did, the checks that failed (crash, hang, 5xx, uncaught or logged error, unmet expectation) and the last page's structure. It stops at a step that cannot be taken or whose expectation fails. A recording holds ${maxRecorded} steps. They are those of trialrun.yaml:
- Browser: {"visit":"/cart"}, {"fill":"Email","value":"a@example.com"}, {"click":"Sign in"}, {"expect":{"text":"1 item"}}. Name a control by its accessible name, or as {"role","name"}, {"testId"} or {"css"}.
- HTTP: {"request":"POST /api/orders","json":{"note":null},"expect":{"status":201},"save":{"order":"json.id"}}. Later steps write \${order}. {"parallel":[...]} sends requests at once.
- Command, in the sandbox: {"run":"node bin/export.js \${order}","expect":{"stdout":"paid"}}
- Mail that the app sent: {"mail":"a@example.com","follow":true}
An expectation says what should be true, and not what goes wrong. Outside hosts answer only from mocks.`;

export const performTool = tool({
  name: "perform",
  title: "Perform steps",
  description,
  input: {
    session,
    steps: z
      .array(step)
      .min(1)
      .max(20)
      .refine((steps) => JSON.stringify(steps).length <= maxStepsLength, "must be at most 1 MiB in all"),
    waitSeconds,
  },
  facts: ["session", "steps"],
  annotations: runsCode,
  use({ session, steps }, { sessions, redactor }, call) {
    const live = sessions.get(session);
    return call.job(
      live.id,
      sessions.on(live, async (job) => {
        const answer = sightsAnswer(live, await live.perform(steps, job), steps.length, redactor);
        const isStale = await live.running.live.isStale().catch(() => false);
        const warning = "warning: The project has changed since this app was built. restart_session picks that up.";
        return { ...answer, text: lines(answer.text, isStale && warning) };
      }),
    );
  },
});
