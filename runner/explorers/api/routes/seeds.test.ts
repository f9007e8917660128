import { expect, test } from "vitest";
import { labelOf, newRoute } from "../route.ts";
import { Catalogue } from "./catalogue.ts";
import { seedFrom } from "./seeds.ts";

const got = (path: string, query: [string, string][] = [], counts = {}) => ({
  shape: { method: "GET", path, query },
  ...{ requests: 10, failures: 0, refusals: 0, ...counts },
});

test("a route that only production tells of is added, but no asset and nothing that never worked", () => {
  const catalogue = new Catalogue();
  const traffic = [
    got("/reports/{}/lines"),
    got("/static/{}.js"),
    got("/admin", [], { refusals: 10 }),
    got("/legacy", [], { failures: 10 }),
  ];
  seedFrom(traffic, catalogue, []);
  expect(catalogue.routes.map(labelOf)).toEqual(["GET /reports/{id}/lines"]);
});

test("a rare option is not crowded out by shapes that differ only in a number", () => {
  const catalogue = new Catalogue();
  catalogue.declare(newRoute("GET", "/orders"));
  const pages = Array.from({ length: 50 }, (_, index) => got("/orders", [["page", String(index + 10)]]));
  const [shapes] = seedFrom([...pages, got("/orders", [["format", "csv"]])], catalogue, []).values();
  expect(shapes.map(({ query }) => query)).toEqual([[["page", "10"]], [["format", "csv"]]]);
});
