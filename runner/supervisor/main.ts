import { podEnv, ports, requiredEnv } from "../../crds/sandbox-pods.ts";
import { listen } from "../../lib/sockets.ts";
import { createSupervisor } from "./server.ts";

const { server } = createSupervisor({
  root: process.cwd(),
  tmp: "/tmp",
  isolated: true,
  tokenDigest: requiredEnv(podEnv.tokenDigest),
});
await listen(server, { port: ports.supervisor });
process.on("SIGTERM", () => process.exit(0));
