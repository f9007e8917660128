import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { isText, readBody } from "./body.js";
import { sendMail } from "./mail.js";

export const records = new Map();
export const invoices = new Hono();

const isLine = (line) => isText(line?.description) && Number.isInteger(line.quantity) && Number.isInteger(line.cents);
const totalOf = (lines) => lines.reduce((sum, line) => sum + line.quantity * line.cents, 0);

async function load(c, next) {
  const invoice = records.get(c.req.param("id"));
  if (invoice?.owner !== c.get("email")) return c.json({ error: "no such invoice" }, 404);
  c.set("invoice", invoice);
  await next();
}

invoices.get("/", (c) => {
  const status = c.req.query("status");
  const mine = [...records.values()].filter((invoice) => invoice.owner === c.get("email"));
  return c.json(mine.filter((invoice) => !status || invoice.status === status));
});

invoices.post("/", async (c) => {
  const { customer, lines } = await readBody(c);
  if (!isText(customer)) return c.json({ error: "customer is required" }, 422);
  if (!Array.isArray(lines) || !lines.every(isLine)) return c.json({ error: "lines are not valid" }, 422);
  const invoice = { id: randomUUID(), owner: c.get("email"), customer, lines, status: "open", createdAt: new Date() };
  invoice.total = totalOf(lines);
  records.set(invoice.id, invoice);
  return c.json(invoice, 201);
});

invoices.get("/:id", load, (c) => c.json(c.get("invoice")));

invoices.patch("/:id", load, async (c) => {
  const { status } = await readBody(c);
  if (!["open", "paid", "void"].includes(status)) return c.json({ error: "status must be open, paid or void" }, 422);
  return c.json(Object.assign(c.get("invoice"), { status }));
});

invoices.post("/:id/remind", load, async (c) => {
  const sent = await sendMail(`Reminder for ${c.get("invoice").customer}`);
  return c.json({ sent }, 202);
});

invoices.delete("/:id", load, (c) => {
  records.delete(c.req.param("id"));
  return c.body(null, 204);
});
