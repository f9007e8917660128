// A preload that adds a line to CONNECTIONS_FILE for each TCP connection, datagram socket and name lookup of a process.
const { appendFileSync } = require("node:fs");

function watch(owner, method, describe) {
  const real = owner[method];
  owner[method] = function (...args) {
    const line = describe(...args);
    if (line) appendFileSync(process.env.CONNECTIONS_FILE, `${line}\n`);
    return real.apply(this, args);
  };
}

watch(require("node:net").Socket.prototype, "connect", (...args) => {
  const [first, second] = args.flat();
  const { host = "localhost", port, path } = typeof first === "object" ? first : { port: Number(first), host: second };
  return !path && port && `connect ${host}`;
});
watch(require("node:dgram").Socket.prototype, "send", () => "datagram");
for (const dns of [require("node:dns"), require("node:dns/promises")])
  watch(dns, "lookup", (name) => !require("node:net").isIP(name) && `lookup ${name}`);
require("node:module").syncBuiltinESMExports();
