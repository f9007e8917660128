import { createReadStream } from "node:fs";
import { createServer, request } from "node:http";

const files = new Map([
  ["/", ["public/index.html", "text/html; charset=utf-8"]],
  ["/table.js", ["public/table.js", "text/javascript"]],
]);

createServer((incoming, response) => {
  const { url, method, headers } = incoming;
  if (url.startsWith("/api/")) {
    const passed = request(process.env.API_URL + url, { method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    return incoming.pipe(passed.on("error", () => response.destroy()));
  }
  const [path, type] = files.get(url.split("?")[0]) ?? [];
  if (!path) return response.writeHead(404).end("Not found");
  createReadStream(path).pipe(response.writeHead(200, { "content-type": type }));
}).listen(3000);
