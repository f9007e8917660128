import type { Redactor } from "../../../lib/redact.ts";
import { plural } from "../../../lib/text.ts";
import { asData } from "../../../report/agent/data.ts";
import { type Sight, sightsRoom, tellSights } from "../../../runner/agents/tools/sight.ts";
import { type Answer, lines } from "../answer.ts";
import type { LiveSession } from "./live-session.ts";

/** What the newest steps of a session's recording showed. `asked` is how many were to be performed. */
export function sightsAnswer(session: LiveSession, sights: Sight[], asked: number, redactor: Redactor): Answer {
  const total = session.recording.sights.length;
  const steps = sights.map(({ observation, failures }, index) => ({
    number: total - sights.length + index + 1,
    blocked: observation.blocked !== undefined,
    failures: failures.map(({ kind }) => kind),
  }));
  const troubles = steps.flatMap(({ number, blocked, failures }) => {
    if (blocked) return [`step ${number} could not be taken`];
    return failures.length > 0 ? [`step ${number} failed (${[...new Set(failures)].join(", ")})`] : [];
  });
  const count = sights.length < asked ? `${sights.length} of ${asked} steps` : plural(asked, "step");
  const text = lines(
    `PERFORMED ${count}: ${troubles.join(", ") || "no check failed"}. The recording has ${plural(total, "step")}.`,
    asData(redactor.redact(tellSights(sights)), sightsRoom),
  );
  return { text, session: session.id, steps };
}
