import { expect, test } from "vitest";
import { totalOf, trafficByRoute } from "./matching.ts";

function trafficOf(request: string, requests: number, more = {}) {
  const [method, path] = request.split(" ");
  return { shape: { method, path, query: [] }, requests, failures: 0, refusals: 0, ...more };
}

const counts = (routes, traffic) =>
  [...trafficByRoute(traffic, routes, ["web", "api"]).values()].map((own) => totalOf(own).requests);

test.for([
  ["GET", "/orders/:id", "HEAD /orders/{}/"],
  ["GET", "/orders/<int:id>", "GET /orders/{}"],
  ["GET", "/orders/{id}.pdf", "GET /orders/{}.pdf"],
  [undefined, "/orders/[id]", "PUT /orders/{}"],
  ["GET", "/files/*", "GET /files/{}/{}.png"],
])("%s %s takes %s", ([method, path, request]) => {
  expect(counts([{ method, path }], [trafficOf(request, 1), trafficOf("GET /other/{}", 10)])).toEqual([1]);
});

test("a request is not counted when a more exact route takes it, or another service", () => {
  const traffic = [
    trafficOf("GET /orders/export", 100),
    trafficOf("GET /orders/{}", 10, { service: "web" }),
    trafficOf("GET /orders/{}", 1, { service: "orders-in-production" }),
  ];
  const routes = ["/orders/:id", "/orders/export"].map((path) => ({ method: "GET", path, service: "api" }));
  expect(counts(routes, traffic)).toEqual([1, 100]);
});
