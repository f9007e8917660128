import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { auditPages } from "../pages/audit-routes.ts";
import { type FindRun, runPages } from "../pages/run-routes.ts";
import { Gate, type GateDeps } from "../sign-on/gate.ts";
import { signOnRoutes } from "../sign-on/routes.ts";
import { accessServer, accessTunnels } from "./access.ts";
import type { ServerDeps } from "./deps.ts";
import { answerErrors } from "./errors.ts";
import { createEvidenceServer } from "./evidence.ts";
import { memoryServer } from "./memory-routes.ts";

type Deps = GateDeps & Pick<ServerDeps, "store" | "onChange">;

/** All that is served at `evidence.publicUrl`: to browsers, to coding agents and to the CLI. */
export function createPeopleServer(deps: Deps, findRun: FindRun): Server {
  const gate = new Gate(deps);
  const app = new Hono()
    // First, since its headers lock down every answer that follows.
    .route("/", createEvidenceServer(deps, gate))
    .route("/", accessServer(deps))
    .route("/", memoryServer(deps))
    .route("/", runPages(deps, gate, findRun))
    .route("/", auditPages(deps, gate))
    .onError(answerErrors(deps.log));
  if (gate.signOn) app.route("/", signOnRoutes(deps, gate, gate.signOn));
  return createServer(getRequestListener(app.fetch)).on("upgrade", accessTunnels(deps));
}
