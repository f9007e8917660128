import type { IncomingHttpHeaders } from "node:http";

export interface Incoming {
  method: string;
  /** Still percent-encoded, and without the API's prefix. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
  recordViolation(problem: string): void;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  json?: unknown;
  body?: string | Uint8Array;
}

/** Thrown to answer with one of GitHub's errors. It is recorded as a violation, unless it names no problem. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(problem: string, reply: Reply) {
    super(problem);
    this.reply = reply;
  }
}

export function errorReply(status: number, message: string, details: object = {}): Reply {
  return {
    status,
    json: { message, ...details, documentation_url: "https://docs.github.com/rest", status: String(status) },
  };
}

export function notFound(problem: string): Refusal {
  return new Refusal(problem, errorReply(404, "Not Found"));
}

export function unknownCommit(ref: string): Refusal {
  const message = `No commit found for SHA: ${ref}`;
  return new Refusal(message, errorReply(422, message));
}

export function validationFailed(resource: string, field: string, message: string): Refusal {
  const errors = [{ resource, field, code: "custom", message }];
  return new Refusal(message, errorReply(422, "Validation Failed", { errors }));
}
