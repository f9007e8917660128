import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createStoreRepository } from "../../scripts/example-repository.ts";
import { cli, temporaryFolder } from "../support/project.ts";
import { startRegistry } from "../support/registry.ts";

test("the store's cart pull request fails, with steps, expected, actual and a screenshot", async () => {
  const registry = await startRegistry();
  onTestFinished(registry.close);
  const { dir, pulls } = await createStoreRepository(await temporaryFolder());
  const out = await temporaryFolder();

  const args = ["run", dir, "--base", "main", "--head", pulls[0].branch, "--out", out];
  const { exitCode, stdout, leftovers } = await cli(args, { env: { npm_config_registry: registry.url } });

  expect(stdout).toMatch(/failed on head 5\/5, base 0\/5/);
  expect(stdout).toMatch(/\d+\. Click "Save address"/);
  expect(stdout).toMatch(/Expected +The page shows "1 item"\n +Actual +.*0 items/);
  const [, screenshot = ""] = /Screenshot +(\S+\.png)/.exec(stdout) ?? [];
  expect((await readFile(screenshot)).subarray(1, 4).toString()).toBe("PNG");
  expect({ exitCode, leftovers }).toEqual({ exitCode: 1, leftovers: [] });

  const report = JSON.parse(await readFile(join(out, "report.json"), "utf8"));
  expect(report.findings).toHaveLength(1);
  expect(report.ran.mocks).toMatchObject([{ host: "api.payments.example" }]);
  expect(report.ran.downloads).toMatchObject([{ host: new URL(registry.url).host }]);
});
