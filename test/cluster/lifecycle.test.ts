import { afterAll, beforeAll, expect, test } from "vitest";
import { rerunAnnotation } from "../../crds/pull-request-run.ts";
import { kubectl } from "./harness/clients.ts";
import { waitUntil } from "./harness/wait.ts";
import {
  deleteAllRuns,
  type Installation,
  install,
  operatorIsReady,
  operatorNamespace,
} from "./support/installation.ts";
import { storedRuns } from "./support/operator.ts";
import { conditionIn, heldBuild, Run, sandboxesLeftBy, sandboxesOf } from "./support/runs.ts";
import { addTinyApp } from "./support/tiny-app.ts";

let installation: Installation;
let tiny: { url: string; headSha: string };

beforeAll(async () => {
  installation = await install();
  tiny = await addTinyApp(installation);
});

afterAll(async () => {
  await deleteAllRuns();
  await installation.close();
});

const heldRun = (name: string, spec: object = { head: "friendlier", base: "main" }) =>
  Run.apply(name, { repository: tiny.url, config: heldBuild, ...spec });
const lastStatus = () => installation.github.statuses("acme/tiny", tiny.headSha).at(-1);

test("a rerun edits the one comment in place, and keepFor keeps only the latest sandbox", async () => {
  const comments = () => installation.github.comments("acme/tiny", 2);
  const run = await Run.apply("again", { repository: tiny.url, pullRequest: 2, keepFor: "1h" });
  const first = await run.finished();
  expect(first.verdict, first.message).toBe("Passed");
  await run.waitFor("condition=Published");
  const [comment] = comments();
  expect(comment?.body).toContain("Passed");

  await run.kubectl("annotate", `${rerunAnnotation}=1`);
  await waitUntil("the comment tells of the rerun", () => comments().some(({ body }) => body.includes("is running")));
  const second = await run.waitFor("condition=Published");
  expect(second).toMatchObject({ attempt: 2, verdict: "Passed" });
  expect(comments()).toMatchObject([{ id: comment?.id, body: expect.stringContaining("Passed") }]);
  await kubectl(["wait", "--for=delete", `namespace/${first.namespace}`, "--timeout=300s"]);
  expect(await kubectl(["get", "namespace", second.namespace ?? "", "-o", "jsonpath={.status.phase}"])).toBe("Active");

  await run.kubectl("patch", "--type=merge", "-p", JSON.stringify({ spec: { keepFor: "1s" } }));
  expect(await sandboxesLeftBy(run)).toEqual([]);
  expect((await run.get()).status).toMatchObject({ attempt: 2, verdict: "Passed", observedGeneration: 2 });
});

test("deleting a run in the middle removes its namespace and its files, and leaves no status pending", async () => {
  const run = await heldRun("deleted", { pullRequest: 1 });
  await run.held();
  const object = await run.get();
  expect(await storedRuns()).toContain(object.metadata.uid);
  expect(lastStatus()).toMatchObject({ context: "trialrun/custom", state: "pending" });

  await run.kubectl("delete", "--timeout=300s");
  expect(await sandboxesOf(object)).toEqual([]);
  await waitUntil("its files are gone", async () => !(await storedRuns()).includes(object.metadata.uid));
  expect(lastStatus()).toMatchObject({ context: "trialrun/custom", state: "error" });
});

test("an attempt outlives a restart of the operator, with the same pods", async () => {
  const run = await heldRun("survivor");
  const before = await run.held();
  await kubectl(["delete", "pods", "-n", operatorNamespace, "--all", "--grace-period=1"]);
  await operatorIsReady();

  const after = await run.held();
  for (const pod of ["gateway", "runner", "head", "base"] as const) expect(after[pod].uid).toBe(before[pod].uid);
  await after.release();
  const status = await run.finished();
  expect(status, status.message).toMatchObject({ verdict: "Passed", attempt: 1 });
});

test("a deleted side voids the attempt, and the second attempt gives the verdict", async () => {
  const run = await heldRun("unlucky");
  const first = await run.held();
  await kubectl(["delete", "pod", "-n", first.namespace, first.head.name]);
  await run.waitFor("jsonpath={.status.attempt}=2");

  const second = await run.held();
  expect(second.namespace).not.toBe(first.namespace);
  await second.release();
  const status = await run.finished();
  expect(status, status.message).toMatchObject({ verdict: "Passed", attempt: 2, restarts: 1 });
  expect(conditionIn(status, "Ready")?.status).toBe("True");
  expect(await run.eventReasons()).toContain("AttemptVoided");
  expect(await sandboxesLeftBy(run)).toEqual([]);
});
