import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { KubeClient } from "./client.ts";
import { watch } from "./watch.ts";

type Reply = (response: ServerResponse) => void;

const object = (name: string, resourceVersion = "", uid = name) => ({ metadata: { name, resourceVersion, uid } });
const line = (type: string, payload: object) => `${JSON.stringify({ type, object: payload })}\n`;
const listing =
  (metadata: object, ...names: string[]): Reply =>
  (response) =>
    response.end(JSON.stringify({ metadata, items: names.map((name) => object(name)) }));

/** Gives one reply to each request, and stops the watch at the first request for which none is left. */
async function watchThrough(...replies: Reply[]) {
  const [requests, seen, errors]: [string[], string[], unknown[]] = [[], [], []];
  const done = new AbortController();
  const server = createServer((request, response) => {
    const query = new URL(request.url ?? "", "http://api").searchParams;
    requests.push(
      query.has("watch") ? `watch ${query.get("resourceVersion")}` : `list ${query.get("continue")}`.trim(),
    );
    (replies.shift() ?? (() => done.abort()))(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const kube = new KubeClient({ server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  onTestFinished(async () => {
    await kube.close();
    server.close().closeAllConnections();
  });

  await watch<ReturnType<typeof object>>(kube, {
    path: "/api/v1/pods",
    signal: done.signal,
    backoff: { firstMs: 1, longestMs: 1 },
    timeoutSeconds: 1,
    onObject: ({ metadata }) => seen.push(metadata.name),
    onGone: ({ uid }) => seen.push(`-${uid}`),
    onError: (error) => errors.push(error),
  });
  return { requests, seen, errors };
}

test("it lists every page, then resumes each watch from the last version, bookmarks included", async () => {
  expect(
    await watchThrough(listing({ continue: "more" }, "a"), listing({ resourceVersion: "5" }, "b"), (response) =>
      response.end(line("MODIFIED", object("a", "6")) + line("BOOKMARK", object("", "9"))),
    ),
  ).toEqual({ requests: ["list", "list more", "watch 5", "watch 9"], seen: ["a", "b", "a"], errors: [] });
});

test.for<[string, Reply, number]>([
  ["an expired version", (response) => response.end(line("ERROR", { code: 410, message: "too old" })), 0],
  ["a server error", (response) => response.writeHead(500).end("<html>"), 1],
  ["a reset connection", (response) => response.write("{", () => response.destroy()), 1],
  ["a line that is not JSON", (response) => response.write("nonsense\n"), 1],
  ["a connection that falls silent", (response) => response.flushHeaders(), 1],
])("after %s it lists again", async ([, fault, errorCount]) => {
  const { requests, seen, errors } = await watchThrough(
    listing({ resourceVersion: "5" }, "a"),
    fault,
    listing({ resourceVersion: "7" }, "a", "b"),
  );
  expect(requests).toEqual(["list", "watch 5", "list", "watch 7"]);
  expect(seen).toEqual(["a", "b"]);
  expect(errors).toHaveLength(errorCount);
});

test("a failed list is tried again", async () => {
  const { seen } = await watchThrough(
    (response) => response.writeHead(503).end(),
    listing({ resourceVersion: "1" }, "a"),
  );
  expect(seen).toEqual(["a"]);
});

test("a deletion is told, also when it falls in a gap or another object has taken the name", async () => {
  const { seen } = await watchThrough(
    listing({ resourceVersion: "5" }, "a", "b", "c"),
    (response) => response.end(line("DELETED", object("a", "6")) + line("ERROR", { code: 410, message: "too old" })),
    (response) => response.end(JSON.stringify({ metadata: {}, items: [object("b", "8", "another b")] })),
  );
  expect(seen).toEqual(["a", "b", "c", "-a", "-b", "b", "-c"]);
});
