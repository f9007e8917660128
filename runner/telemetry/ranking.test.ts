import { expect, test } from "vitest";
import { rankByTraffic } from "./ranking.ts";

const entryOf = (name: string, more = {}) => ({ kind: "route", name, file: "app.js", line: 1, via: [], ...more });

function trafficOf(request: string, requests: number, more = {}) {
  const [method, path] = request.split(" ");
  return { shape: { method, path, query: [] }, requests, failures: 0, refusals: 0, ...more };
}

const ranked = (entries, traffic, others = []) =>
  rankByTraffic(entries, others, traffic, ["web", "api"]).map(({ name, traffic }) => [name, traffic?.requests]);

test("the busiest come first, and the rest keep their order", () => {
  const entries = [
    entryOf("total", { kind: "function" }),
    entryOf("POST /orders"),
    entryOf("GET /orders/:id"),
    entryOf("/cart", { kind: "page" }),
  ];
  const traffic = [trafficOf("GET /orders/{}", 5), trafficOf("HEAD /orders/{}/", 2), trafficOf("GET /cart", 30)];
  expect(ranked(entries, traffic)).toEqual([
    ["/cart", 30],
    ["GET /orders/:id", 7],
    ["total", undefined],
    ["POST /orders", undefined],
  ]);
});

test.for([
  ["GET /orders/<int:id>", "GET /orders/{}"],
  ["GET /orders/{id}.pdf", "GET /orders/{}.pdf"],
  ["/orders/[id]", "PUT /orders/{}"],
  ["GET /files/*", "GET /files/{}/{}.png"],
])("%s takes %s", ([name, request]) => {
  expect(ranked([entryOf(name)], [trafficOf(request, 1), trafficOf("GET /other/{}", 1)])).toEqual([[name, 1]]);
});

test("a request is not counted when a more exact route takes it, or another service", () => {
  const traffic = [
    trafficOf("GET /orders/export", 100),
    trafficOf("GET /orders/{}", 10, { service: "web" }),
    trafficOf("GET /orders/{}", 1, { service: "orders-in-production" }),
  ];
  const others = [entryOf("GET /orders/export", { service: "api" })];
  expect(ranked([entryOf("GET /orders/:id", { service: "api" })], traffic, others)).toEqual([["GET /orders/:id", 1]]);
});
