import { expect, test } from "vitest";
import { byHeat } from "./api/order.ts";
import { labelOf, newRoute } from "./api/route.ts";
import { Change } from "./change.ts";
import { Frontier } from "./crawler/frontier.ts";
import { namedPages } from "./crawler/source-hints.ts";
import { impactedRoutes, weightOfCommand } from "./impacted.ts";
import { Random } from "./random.ts";

const change = new Change("");
const impact = {
  entries: [
    { kind: "route", name: "POST /orders/:id/refund", service: "web" },
    { kind: "route", name: "GET /prices", service: "prices" },
    { kind: "page", name: "/invoices" },
    { kind: "page", name: "/products/[slug]" },
    { kind: "command", name: "notes tag add" },
    { kind: "function", name: "list" },
  ],
};

test("the prober learns of impacted routes and takes them first, also under a prefix that the source hides", () => {
  const prober = { ground: { change, impact }, of: () => ({ ranChange: false, discoveries: 0 }) };
  const routes = ["GET /orders/{n}/refund", "GET /old/prices", "GET /prices", "POST /api/orders/{n}/refund"];

  const ordered = byHeat(
    prober,
    routes.map((label) => newRoute(...label.split(" "))),
  );

  expect(ordered.map(labelOf)).toEqual([routes[3], routes[2], routes[0], routes[1]]);
  expect(impactedRoutes(impact, "web")).toMatchObject([
    { method: "POST", path: "/orders/{id}/refund", service: undefined },
    { method: "GET", path: "/prices", service: "prices" },
  ]);
});

test("the crawler opens impacted pages first, and follows links to them first", async () => {
  const sources = { head: { texts: async () => new Map([["server.js", 'app.get("/about", show)']]) } };
  expect(await namedPages({ sources, change, impact })).toEqual(["/prices", "/invoices", "/about"]);

  const frontier = new Frontier({ change, impact, random: new Random("1") });
  const link = (path) => ({ kind: "link", key: path, family: path, familySize: 1, subject: path, destination: path });
  frontier.add({ trail: [], route: "/" }, ["/about", "/help", "/products/lamp", "/terms"].map(link), false);
  expect(frontier.take(() => true).move.key).toBe("/products/lamp");
});

test("a subcommand and its program have weight, and a function of the same name gives none", () => {
  const weights = [["notes"], ["tag", "add"], ["tag", "remove"], ["list"]].map((words) =>
    weightOfCommand(impact, words),
  );

  expect(weights.map((weight) => weight > 0)).toEqual([true, true, false, false]);
});
