import { serve } from "@hono/node-server";
import { fileServer } from "./file-server.ts";

const [root = ".", ...options] = process.argv.slice(2);
const { fetch } = fileServer(root, options.includes("--single-page"));
serve({ fetch, hostname: "127.0.0.1", port: Number(process.env.PORT) });
