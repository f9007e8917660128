import { createHmac } from "node:crypto";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { parseJson } from "../../lib/json.ts";
import type { Logger } from "../../lib/log.ts";
import { shorten } from "../../lib/text.ts";
import { rerunAction } from "../github/checks.ts";
import { commandIn } from "../memory/feedback/command.ts";
import { isSameSecret } from "../signer.ts";
import type { Press } from "../watcher/rerun-button.ts";

export const webhookPath = "/webhooks/github";
/** A body must be held whole before its signature can be checked. The events that we take are far smaller. */
export const maxWebhookBytes = 2 * 1024 * 1024;

export interface WebhookDeps {
  /** The configured host. An event's own URLs are never used. */
  githubUrl: string;
  secret(): Promise<string | undefined>;
  /** Says whether anything watches the repository. */
  onPull(repository: string, number: number): boolean;
  /** Says whether anything learns from the repository. */
  onFeedback(repository: string): boolean;
  onRerun(press: Press): Promise<string>;
  log: Logger;
}

const number = z.int32().min(1);
const eventSchema = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/) }),
  sender: z.object({ login: z.string() }),
  pull_request: z.object({ number }).optional(),
  issue: z.object({ number, pull_request: z.object({}).optional() }).optional(),
  comment: z.object({ body: z.string() }).optional(),
  check_run: z.object({ head_sha: z.string(), external_id: z.string().nullable() }).optional(),
  check_suite: z.object({ head_sha: z.string() }).optional(),
  requested_action: z.object({ identifier: z.string() }).optional(),
});

const reviewEvents = ["pull_request_review", "pull_request_review_comment"];
const events = ["pull_request", "issue_comment", "check_run", "check_suite", ...reviewEvents];

export function createWebhookServer(deps: WebhookDeps): Hono {
  const header = (c: Context, name: string) => shorten(c.req.header(`x-github-${name}`) ?? "", 64);
  function refuse(c: Context, status: 400 | 401 | 413 | 503, message: string) {
    deps.log.warn(
      { delivery: header(c, "delivery"), event: header(c, "event"), status, refusal: message },
      "Refused a webhook",
    );
    return c.text(message, status);
  }
  const limit = bodyLimit({
    maxSize: maxWebhookBytes,
    onError: (c) => refuse(c, 413, `The body may have ${maxWebhookBytes} bytes.`),
  });

  return new Hono()
    .onError((err, c) => {
      deps.log.error({ delivery: header(c, "delivery"), err }, "A webhook failed");
      return c.text("The operator failed. Its log says why.", 500);
    })
    .post(webhookPath, limit, async (c) => {
      const secret = await deps.secret();
      if (!secret) return refuse(c, 503, "The operator has no webhook secret. Set webhooks.secret.name.");
      const body = Buffer.from(await c.req.arrayBuffer());
      if (!isSigned(body, secret, c.req.header("x-hub-signature-256"))) {
        return refuse(c, 401, "X-Hub-Signature-256 is missing or wrong. Check the webhook's secret.");
      }
      const name = header(c, "event");
      if (!events.includes(name)) return c.text("Nothing to do.");
      const { data: event } = eventSchema.safeParse(payloadOf(body, c.req.header("content-type")));
      if (!event) return refuse(c, 400, `The body is not a ${name} event.`);
      return c.text(await dispatch(name, event, header(c, "delivery"), deps), 202);
    });
}

function isSigned(body: Buffer, secret: string, signature = ""): boolean {
  return isSameSecret(signature, `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
}

/** A repository's webhook sends a form unless it is told otherwise. */
function payloadOf(body: Buffer, type = ""): unknown {
  const isForm = type.startsWith("application/x-www-form-urlencoded");
  return parseJson(isForm ? (new URLSearchParams(body.toString()).get("payload") ?? "") : body.toString());
}

async function dispatch(
  name: string,
  event: z.infer<typeof eventSchema>,
  delivery: string,
  deps: WebhookDeps,
): Promise<string> {
  const { action, issue, comment, check_run: check, check_suite: suite } = event;
  const repository = `${new URL(deps.githubUrl).origin}/${event.repository.full_name}`;
  const isCommand =
    name === "issue_comment" && action === "created" && issue?.pull_request && commandIn(comment?.body ?? "");
  const pull = name === "pull_request" ? event.pull_request : isCommand ? issue : undefined;
  if (pull) return deps.onPull(repository, pull.number) ? "Accepted." : `No WatchedRepository names ${repository}.`;
  const isFeedback = reviewEvents.includes(name) || (name === "issue_comment" && issue?.pull_request);
  if (isFeedback && deps.onFeedback(repository)) return "Accepted.";

  const sha = (check ?? suite)?.head_sha;
  const isPress = action === "rerequested" || event.requested_action?.identifier === rerunAction;
  if (!sha || !isPress) return "Nothing to do.";
  return deps.onRerun({
    repository,
    sender: event.sender.login,
    sha,
    externalId: check && (check.external_id ?? ""),
    delivery,
  });
}
