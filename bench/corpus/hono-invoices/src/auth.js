import { randomUUID, scryptSync } from "node:crypto";
import { Hono } from "hono";
import { isText, readBody } from "./body.js";

const passwords = new Map();
const tokens = new Map();
const digest = (email, password) => scryptSync(password, email, 32).toString("hex");

function issueToken(email) {
  const token = randomUUID();
  tokens.set(token, email);
  return { token };
}

export const auth = new Hono();

auth.post("/register", async (c) => {
  const { email, password } = await readBody(c);
  if (!isText(email) || !isText(password)) return c.json({ error: "email and password are required" }, 400);
  if (passwords.has(email)) return c.json({ error: "already registered" }, 409);
  passwords.set(email, digest(email, password));
  return c.json(issueToken(email), 201);
});

auth.post("/login", async (c) => {
  const { email, password } = await readBody(c);
  const isRight = isText(email) && isText(password) && passwords.get(email) === digest(email, password);
  return isRight ? c.json(issueToken(email)) : c.json({ error: "wrong email or password" }, 401);
});

export async function requireToken(c, next) {
  const email = tokens.get(c.req.header("authorization")?.replace("Bearer ", ""));
  if (!email) return c.json({ error: "a bearer token is required" }, 401);
  c.set("email", email);
  await next();
}
