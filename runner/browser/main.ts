import { chromium } from "playwright-core";
import { ports } from "../../crds/sandbox-pods.ts";
import { launchOptions } from "./launch.ts";

// A container of its own, with no token: pages from the branch run here without Chromium's sandbox.
const server = await chromium.launchServer({ ...launchOptions(), host: "127.0.0.1", port: ports.browser, wsPath: "/" });
server.on("close", () => process.exit(1));
process.on("SIGTERM", () => process.exit(0));
