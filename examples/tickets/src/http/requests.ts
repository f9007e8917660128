import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { ErrorRequestHandler, Request, RequestHandler, Response } from "express";
import { log, logError } from "../log.ts";
import { Refusal } from "../refusal.ts";
import { sendPage } from "./send-page.tsx";

const requestTimeoutMs = 1200;
const currentResponse = new AsyncLocalStorage<Response>();

/** Gives a request its id, its log line and its deadline. */
export const trackRequest: RequestHandler = (request, response, next) => {
  const requestId = randomUUID();
  const startedAt = Date.now();
  response.set({ "x-request-id": requestId, "x-request-start": `t=${startedAt}` });
  const deadline = setTimeout(() => sendProblem(response, 504, "That took too long."), requestTimeoutMs);
  response.on("close", () => {
    clearTimeout(deadline);
    log(`${requestId} ${request.method} ${request.originalUrl} ${response.statusCode} ${Date.now() - startedAt}ms`);
  });
  currentResponse.run(response, next);
};

/** Express 4 does not look at the promise that a handler returns. */
export function route<Params = Record<string, string>>(
  handler: (request: Request<Params>, response: Response) => Promise<void>,
): RequestHandler<Params> {
  return (request, response, next) => {
    handler(request, response).catch(next);
  };
}

export const answerError: ErrorRequestHandler = (error, _request, response, _next) => {
  if (error instanceof Refusal || error.expose) return sendProblem(response, error.status, error.message);
  logError(`${response.get("x-request-id")} failed`, error);
  if (error.name === "TimeoutError") return sendProblem(response, 503, "We are busy. Please try again.");
  sendProblem(response, 500, "Something went wrong.");
};

/** One bad request must not close the box office, so only that request fails. */
export function answerUnhandledRejection(reason: unknown): void {
  logError("Unhandled rejection", reason);
  const response = currentResponse.getStore();
  if (response) sendProblem(response, 500, "Something went wrong.");
}

export function sendJson(response: Response, status: number, body: object): void {
  if (response.headersSent) return;
  const meta = { requestId: response.get("x-request-id"), servedAt: new Date().toISOString() };
  response.status(status).json({ ...body, meta });
}

function sendProblem(response: Response, status: number, message: string): void {
  if (response.req.originalUrl.startsWith("/api/")) sendJson(response, status, { error: message });
  else sendPage(response, { name: "problem", message }, status);
}
