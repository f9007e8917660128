import type { Answer } from "../model/ask-model.ts";
import type { Caller } from "../server/caller.ts";
import type { AuditEntry } from "./entry.ts";

/** A server's message may quote the prompt, so of an error only a code that looks like one is kept. */
export function modelCallEntry(caller: Caller, model: string | undefined, answer: Answer, ms: number): AuditEntry {
  const { run, attempt, grant } = caller;
  const code = "error" in answer ? /^[\w.-]{1,64}$/.exec(answer.error.code)?.[0] : undefined;
  return {
    action: "model-call",
    actor: { via: "operator" },
    repository: grant.repository,
    run,
    attempt,
    details: { model, status: answer.status, code, ...answer.usage, ms },
  };
}
