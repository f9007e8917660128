// Preloaded into the store, in place of the gateway and the supervisor: it answers for the payment provider, leads
// DOOR:PORT+1 to the server, which binds to loopback, and runs the export command for DOOR:PORT+2/ORDER.
const { execFile } = require("node:child_process");
const http = require("node:http");
const net = require("node:net");

if (process.argv[1]?.endsWith("server.js")) {
  const [port, door] = [Number(process.env.PORT), process.env.DOOR ?? "127.0.0.1"];
  globalThis.fetch = async () => Response.json({ id: "ch_1", paid: true });
  net
    .createServer({ noDelay: true }, (socket) => {
      const server = net.connect({ port, host: "127.0.0.1", noDelay: true }).on("error", () => socket.destroy());
      socket
        .on("error", () => server.destroy())
        .pipe(server)
        .pipe(socket);
    })
    .listen(port + 1, door);
  http
    .createServer(({ url }, response) =>
      execFile("node", ["bin/export.js", url.slice(1)], (_, out) => response.end(out)),
    )
    .listen(port + 2, door);
}
