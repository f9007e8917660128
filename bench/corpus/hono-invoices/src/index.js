import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { auth, requireToken } from "./auth.js";
import { config } from "./config.js";
import { invoices, records } from "./invoices.js";

const app = new Hono();
app.use("/invoices/*", requireToken);
app.use("/reports/*", requireToken);

app.get("/health", (c) => c.json({ ok: true, time: new Date() }));
app.route("/auth", auth);
app.route("/invoices", invoices);

app.get("/reports/revenue", (c) => {
  const totals = new Map();
  for (const { customer, total } of records.values()) totals.set(customer, (totals.get(customer) ?? 0) + total);
  return c.json({ currency: config.currency, totals: Object.fromEntries(totals) });
});

serve({ fetch: app.fetch, port: config.port }, ({ port }) => console.log(`listening on ${port}`));
