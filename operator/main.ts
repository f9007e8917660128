import { once } from "node:events";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { prepare } from "./start/assemble.ts";
import { Replica } from "./start/replica.ts";

const redactor = new Redactor();
const log = createLogger("operator", redactor);
const isToldToStop = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

try {
  const replica = new Replica(await prepare(log, redactor));
  await Promise.race([replica.run(), isToldToStop]);
  await replica.stop();
  process.exit(0);
} catch (err) {
  log.fatal({ err }, "The operator cannot run");
  process.exit(1);
}
