import type { ErrorRequestHandler, RequestHandler } from "express";
import { Refusal } from "../refusal.ts";
import { problemPage } from "../views/problem.ts";
import { sendPage } from "./send-page.ts";

export const refuseUnknownPath: RequestHandler = () => {
  throw new Refusal(404, "There is nothing here.");
};

export const answerError: ErrorRequestHandler = (error, request, response, _next) => {
  const { status, message } = asRefusal(error);
  if (request.path.startsWith("/api/") || !request.session) response.status(status).json({ error: message });
  else if (status === 401) response.redirect(303, "/login");
  else sendPage(request, response.status(status), problemPage(message));
};

function asRefusal(error: Error & { status?: number }): Refusal {
  if (error instanceof Refusal) return error;
  // Express marks malformed paths and bodies with a status of their own.
  if (error.status && error.status < 500) return new Refusal(error.status, "We could not read that request.");
  console.error(error);
  return new Refusal(500, "Something went wrong on our side.");
}
