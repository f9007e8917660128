import { createHmac, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { merge } from "../../../crds/config-file.ts";

const published: { name: string; examples: { action?: string }[] }[] = JSON.parse(
  readFileSync(createRequire(import.meta.url).resolve("@octokit/webhooks-examples"), "utf8"),
);

export const examplesOf = (event: string) => published.find(({ name }) => name === event)?.examples ?? [];

export const signed = (event: string, body: string, secret: string) => ({
  method: "POST",
  body,
  headers: {
    "content-type": "application/json",
    "x-github-event": event,
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  },
});

/** A request with GitHub's published example of an event such as `pull_request.opened`, and `changes` laid over it. */
export function delivery(name: string, changes: object, secret: string) {
  const [event = "", action] = name.split(".");
  const example = examplesOf(event).find((each) => each.action === action);
  if (!example) throw new Error(`GitHub has published no example of ${name}.`);
  return signed(event, JSON.stringify(merge(example, changes)), secret);
}
