import { z } from "zod";
import { sideRoleSchema } from "../../../crds/report.ts";
import { envSchema } from "../../../crds/step.ts";
import type { Redactor } from "../../../lib/redact.ts";
import { asData, asInlineData } from "../../../report/agent/data.ts";
import { shortSha } from "../../../report/words.ts";
import { takeOf } from "../../../runner/agents/review/take.ts";
import { describeServices } from "../../../runner/agents/tools/briefing.ts";
import { mocksOf, plainMocksSchema } from "../../../runner/agents/tools/mocks.ts";
import type { Sight } from "../../../runner/agents/tools/sight.ts";
import { usersOn } from "../../../runner/project/configs.ts";
import { type Answer, lines } from "../answer.ts";
import type { LiveSession } from "../live/live-session.ts";
import { maxSessions } from "../live/sessions.ts";
import { sightsAnswer } from "../live/sights.ts";
import { targetOf } from "../target.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import { base, head, pr, session } from "./inputs.ts";

const staging = {
  user: z.string().min(1).optional().describe("One of the users in trialrun.yaml, who is then logged in"),
  env: envSchema.optional().describe("Variables for every service, such as feature flags"),
  mocks: plainMocksSchema.optional(),
};

const open = tool({
  name: "open_session",
  title: "Open a live session",
  description: `Builds and starts one copy of the app on fresh data, for you to try with perform. By default it is the working tree. Open base beside it to see how the app behaved before the change. Up to ${maxSessions} can be open.`,
  input: {
    side: sideRoleSchema.optional().describe("head unless given. base is the merge base"),
    head,
    pr,
    base,
    ...staging,
    waitSeconds,
  },
  facts: ["session", "steps"],
  annotations: { ...runsCode, openWorldHint: true },
  use({ side = "head", base, user, env = {}, mocks, ...input }, workspace, call) {
    const { sessions, redactor } = workspace;
    const opened = sessions.add(workspace, { side, base, ...targetOf(input) });
    const start = sessions.on(opened, async (job) => {
      const { login } = await opened.start({ user, env, mocks: mocksOf(mocks) }, job);
      const heading = lines(`OPEN: ${opened.id}`, ...describeSide(opened));
      return started(heading, opened, login, login.length, redactor);
    });
    async function abandon(error: unknown): Promise<never> {
      await sessions.close(opened.id, "did not open");
      throw error;
    }
    // The work can fail after this call has answered, and the call before the work has begun.
    return call.job(opened.id, (job) => start(job).catch(abandon)).catch(abandon);
  },
});

function describeSide({ choice, running: { live } }: LiveSession): string[] {
  const { sha, label = "" } = live.source.commit;
  const { configs, redactor } = live.context;
  const users = Object.keys(usersOn(configs, choice.side));
  return [
    `${choice.side}: ${shortSha(sha)} ${asInlineData(label)}`,
    `services: ${asData(redactor.redact(describeServices(live.side.services.map(({ spec }) => spec))))}`,
    users.length > 0 ? `users: ${asInlineData(users.join(", "))}` : "",
  ];
}

/** Under a heading, what the steps of a start showed, if it had any. */
function started(heading: string, live: LiveSession, sights: Sight[], asked: number, redactor: Redactor): Answer {
  const steps = sights.length > 0 ? sightsAnswer(live, sights, asked, redactor) : undefined;
  return { ...steps, text: lines(heading, steps?.text), session: live.id };
}

const restart = tool({
  name: "restart_session",
  title: "Restart a live session",
  description:
    "Starts the session's app again from fresh data, and begins a new recording. If you have edited the project since it was built, it is built again first. The user, env and mocks stay unless given. After a mend, pass repeat to see the same steps on the new code.",
  input: {
    session,
    ...staging,
    user: staging.user.nullable().describe(`${staging.user.description}. null for nobody`),
    repeat: z.boolean().optional().describe("Performs the steps of the old recording again"),
    rebuild: z
      .boolean()
      .optional()
      .describe("Builds again even if no file has changed, and fetches a pull request anew"),
    waitSeconds,
  },
  facts: ["session", "steps"],
  annotations: { ...runsCode, openWorldHint: true },
  use(input, { sessions, redactor }, call) {
    const live = sessions.get(input.session);
    return call.job(
      live.id,
      sessions.on(live, async (job) => {
        const { user = live.staging.user, env = live.staging.env } = input;
        const mocks = input.mocks ? mocksOf(input.mocks) : live.staging.mocks;
        const { steps, loginLength } = takeOf(live.recording, live.recording.sights.at(-1));
        const again = input.repeat ? steps.slice(loginLength) : [];
        const { login, isNewBuild } = await live.start({ user: user ?? undefined, env, mocks }, job, input.rebuild);
        const sights = [...login, ...(again.length > 0 ? await live.perform(again, job) : [])];
        const heading = `RESTARTED: ${live.id}, on fresh data and ${isNewBuild ? "a new" : "the same"} build`;
        return started(heading, live, sights, login.length + again.length, redactor);
      }),
    );
  },
});

const close = tool({
  name: "close_session",
  title: "Close a live session",
  description: "Stops the session's app, and removes its files and its recording. What prove found stays.",
  input: { session },
  annotations: { readOnlyHint: false, destructiveHint: false },
  use(input, { sessions }, call) {
    const { id } = sessions.get(input.session);
    const gone = sessions.close(id);
    return call.job(id, () => gone.then(() => ({ text: `CLOSED: ${id}` })));
  },
});

export const sessionTools = [open, restart, close];
