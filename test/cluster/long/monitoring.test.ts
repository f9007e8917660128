import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { temporaryFolder } from "../../support/project.ts";
import { renderObjects } from "../support/chart.ts";
import { findPromtool } from "../support/promtool.ts";

let program: string;
let rules;
let dashboard;
beforeAll(async () => {
  program = await findPromtool();
  const on = { enabled: true };
  const objects = await renderObjects({ monitoring: { serviceMonitor: on, prometheusRule: on, dashboard: on } });
  rules = objects["PrometheusRule/ci-trialrun"].spec;
  dashboard = JSON.parse(objects["ConfigMap/ci-trialrun-dashboard"].data["trialrun.json"]);
});

async function promtool(args: string[], files: Record<string, object>): Promise<string> {
  const cwd = await temporaryFolder();
  for (const [name, content] of Object.entries(files)) await writeFile(join(cwd, name), stringify(content));
  return (await execa(program, args, { cwd })).stdout;
}

const verdicts = (reason: string) => `verdicts_total{reason="${reason}"}`;
/** An hour of samples, a minute apart, with a fault now and then that should wake nobody. */
const healthy = {
  'leader{pod="a"}': "1x60",
  'leader{pod="b"}': "0x60",
  "queue_length{}": "5x60",
  "queue_wait_seconds_count{}": "0+1x60",
  'sandboxes{state="stuck"}': "0x55 1x5",
  'sandboxes{state="running"}': "3x60",
  [verdicts("NothingBroke")]: "0+1x60",
  [verdicts("InvalidConfig")]: "0+1x60",
  [verdicts("SandboxLost")]: "0x20 4x40",
  [verdicts("IsolationNotEnforced")]: "2x60",
  "reconcile_errors_total{}": "0x55 3x5",
  "publish_errors_total{}": "0x55 3x5",
};

test.for([
  ["all is well", {}, []],
  ["no replica leads", { 'leader{pod="a"}': "1x50 0x10" }, ["TrialrunHasNoLeader"]],
  ["no replica is scraped", { 'leader{pod="a"}': "1x40", 'leader{pod="b"}': "0x40" }, ["TrialrunHasNoLeader"]],
  [
    "a first run is not isolated",
    { [verdicts("IsolationNotEnforced")]: "_x50 1x10" },
    ["TrialrunIsolationNotEnforced"],
  ],
  ["another is not isolated", { [verdicts("IsolationNotEnforced")]: "1x50 2x10" }, ["TrialrunIsolationNotEnforced"]],
  ["sandboxes are lost", { [verdicts("SandboxLost")]: "0+1x60" }, ["TrialrunLosesRuns"]],
  ["nothing is admitted", { "queue_wait_seconds_count{}": "7x60" }, ["TrialrunQueueStandsStill"]],
  ["nothing is admitted and nothing waits", { "queue_wait_seconds_count{}": "7x60", "queue_length{}": "0x60" }, []],
  ["a sandbox stays stuck", { 'sandboxes{state="stuck"}': "0x30 1x30" }, ["TrialrunSandboxesStuck"]],
  ["reconciles keep failing", { "reconcile_errors_total{}": "0+1x60" }, ["TrialrunReconcileFails"]],
  ["posts keep failing", { "publish_errors_total{}": "0+1x60" }, ["TrialrunPublishingFails"]],
] as const)("when %s, Prometheus fires the right alerts and no other", async ([, change, firing]) => {
  const scenario = {
    interval: "1m",
    input_series: Object.entries({ ...healthy, ...change }).map(([series, values]) => ({
      series: `trialrun_${series.replace("{", '{namespace="tools",job="ci-trialrun-metrics",')}`,
      values,
    })),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: "60m",
        exp_samples: firing.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
      },
    ],
  };
  const files = { "rules.yaml": rules, "test.yaml": { rule_files: ["rules.yaml"], tests: [scenario] } };
  expect(await promtool(["test", "rules", "test.yaml"], files)).toContain("SUCCESS");
});

test("Prometheus takes each of the dashboard's expressions", async () => {
  const queries = dashboard.panels
    .flatMap(({ targets }) => targets)
    .map(({ expr }, index) => ({ record: `query${index}`, expr: expr.replace(/\$__(rate_interval|range)/g, "5m") }));
  const files = { "rules.yaml": { groups: [{ name: "dashboard", rules: queries }] } };
  expect(await promtool(["check", "rules", "rules.yaml"], files)).toMatch(/SUCCESS: [1-9]\d+ rules found/);
});
