import { randomBytes } from "node:crypto";
import type { RequestHandler, Response } from "express";
import type { Customer } from "../model.ts";
import { Refusal } from "../refusal.ts";

export interface Session {
  csrfToken: string;
  startedAt: string;
  customer?: Customer;
}

const sessions = new Map<string, Session>();
const newToken = () => randomBytes(24).toString("base64url");

export function startSession(response: Response, customer?: Customer): Session {
  const token = newToken();
  const session = { csrfToken: newToken(), startedAt: new Date().toISOString(), customer };
  sessions.set(token, session);
  response.cookie("session", token, { httpOnly: true, sameSite: "lax", maxAge: 3_600_000 });
  return session;
}

export const loadSession: RequestHandler = (request, response, next) => {
  const [, token = ""] = /(?:^|; )session=([\w-]+)/.exec(request.headers.cookie ?? "") ?? [];
  response.locals.session = sessions.get(token) ?? startSession(response);
  next();
};

export const checkCsrfToken: RequestHandler = (request, response, next) => {
  const sent = request.get("x-csrf-token") ?? request.body.csrfToken;
  if (["GET", "HEAD"].includes(request.method) || sent === sessionOf(response).csrfToken) return next();
  next(new Refusal(403, "This form has expired. Please load it again."));
};

export const sessionOf = (response: Response): Session => response.locals.session;

export function customerOf(response: Response): Customer {
  const { customer } = sessionOf(response);
  if (!customer) throw new Refusal(401, "Please sign in first.");
  return customer;
}
