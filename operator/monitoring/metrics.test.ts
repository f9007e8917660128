import { readFile } from "node:fs/promises";
import { collectDefaultMetrics } from "prom-client";
import { expect, test } from "vitest";
import { reasons } from "../../crds/verdict.ts";
import { RunIndex } from "../kube/run-index.ts";
import { Metrics } from "./metrics.ts";

const metrics = new Metrics();
collectDefaultMetrics({ register: metrics.registry });
metrics.kubeRequests.inc({ method: "GET", code: 200 });
metrics.lead({
  runs: new RunIndex(),
  places: 1,
  occupancy: () => ({ sandboxes: { running: 0, kept: 0, terminating: 0, stuck: 0 }, queueLength: 0 }),
  storeBytes: () => 0,
});

test.for(["alerts.yaml", "dashboard.json"])("%s names only metrics and reasons that exist", async (name) => {
  const file = await readFile(new URL(`../../charts/trialrun/files/${name}`, import.meta.url), "utf8");
  const served = (await metrics.registry.metrics()).match(/^\w+/gm);
  const named = [...new Set(file.match(/\b(trialrun|process|nodejs)_\w+/g))];
  expect(named.length).toBeGreaterThan(5);
  expect(named.filter((metric) => !served.includes(metric))).toEqual([]);
  const selected = [...file.matchAll(/reason=~?\\?"([\w|]+)/g)].flatMap(([, names]) => names.split("|"));
  expect(selected.filter((reason) => !(reason in reasons))).toEqual([]);
});
