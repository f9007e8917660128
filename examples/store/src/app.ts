import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import express, { type Express } from "express";
import session from "express-session";
import { accountRoutes } from "./routes/account.ts";
import { apiRoutes } from "./routes/api.ts";
import { cartRoutes } from "./routes/cart.ts";
import { catalogueRoutes } from "./routes/catalogue.ts";
import { checkoutRoutes } from "./routes/checkout.ts";
import { answerError, refuseUnknownPath } from "./routes/errors.ts";
import { loginRoutes } from "./routes/login.ts";
import { orderRoutes } from "./routes/orders.ts";

export function createApp(): Express {
  const app = express();
  app.disable("x-powered-by");

  app.get("/healthz", (_request, response) => {
    response.json({ ok: true });
  });
  app.use(express.static(fileURLToPath(new URL("../public", import.meta.url))));

  app.use(
    session({
      // Sessions live in memory, so their secret need not outlast the process.
      secret: randomBytes(32).toString("hex"),
      resave: false,
      saveUninitialized: false,
      cookie: { sameSite: "lax" },
    }),
  );
  app.use(express.urlencoded(), express.json());

  app.use(catalogueRoutes, cartRoutes, loginRoutes, accountRoutes, checkoutRoutes, orderRoutes);
  app.use("/api", apiRoutes);
  app.use(refuseUnknownPath, answerError);
  return app;
}
