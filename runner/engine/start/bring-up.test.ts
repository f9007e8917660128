import { expect, test } from "vitest";
import { bringUp } from "./bring-up.ts";

const call = (outcome: string, status: number, detail?: string) => ({
  host: "registry.example",
  request: "GET /left-pad.tgz",
  outcome,
  status,
  detail,
});
const whole = call("downloaded", 200);
const cut = [whole, call("download-failed", 200, "it broke off")];
const unreachable = [call("download-failed", 502, "no route")];

const sideThat = (stage: string | undefined, calls: object[]) => ({
  service: () => undefined,
  bringUp: async () => ({ calls, failure: stage && { service: "web", stage, what: "exited", log: "" } }),
});

test.for([
  ["install", "it broke off", cut],
  ["start", "it broke off", cut],
  ["install", "no route", unreachable],
] as const)(
  "a failure at %s is not the commit's after a download of which we know: %s",
  async ([stage, why, calls]) => {
    await expect(bringUp(sideThat(stage, calls))).rejects.toMatchObject({
      reason: "SandboxLost",
      message: `A download from registry.example failed: ${why}`,
    });
  },
);

test.for([
  ["a cut download that was fetched again", "install", [...cut, whole]],
  ["a host that the install did without", "start", unreachable],
] as const)("%s excuses no failure", async ([, stage, calls]) => {
  expect(await bringUp(sideThat(stage, calls))).toMatchObject({ failure: { stage } });
});

test("a side that starts in spite of a cut download is up", async () => {
  expect(await bringUp(sideThat(undefined, cut))).toMatchObject({ failure: undefined });
});
