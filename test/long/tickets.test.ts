import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { createExampleRepository } from "../../scripts/example-repository.ts";
import { cli, runOn, temporaryFolder } from "../support/project.ts";
import { type Registry, startRegistry } from "../support/registry.ts";

/** `shownBy` names workflows. `from` is on the first line of the faulty statement or block, and `to` on its last. */
const faults = [
  { branch: "sweep-sessions", shownBy: /buys two/, kind: "hang", file: "src/sweeper.ts", from: "while (", to: "}" },
  {
    branch: "check-contacts",
    shownBy: /guest list|cancelled/,
    kind: "server-error",
    file: "src/http/check-contact.ts",
    from: "contact.email",
  },
  {
    branch: "seats-after-cancelling",
    shownBy: /cancelled/,
    kind: "server-error",
    file: "src/bookings.ts",
    from: "await countSeatsLeft(",
  },
  {
    branch: "lighter-promo-lookup",
    shownBy: /promo code/,
    kind: "server-error",
    file: "src/promos.ts",
    from: "pool.acquire(",
    to: "pool.release(",
  },
  {
    branch: "pay-outside-the-lock",
    shownBy: /paying twice/,
    kind: "broken-expectation",
    file: "src/bookings.ts",
    from: "stillHeld(await findBooking(",
    to: 'status: "paid"',
  },
  {
    branch: "share-link",
    shownBy: /buys two/,
    kind: "hydration-error",
    file: "src/pages/share-link.tsx",
    from: "typeof window",
    to: "Bring a friend",
  },
];

let registry: Registry;
beforeAll(async () => {
  registry = await startRegistry();
});
afterAll(() => registry.close());

/** A faulty pull request gets only the workflows that reach its fault, to save time. */
async function runPull(branch: string, workflowNames = /./) {
  const { dir } = await createExampleRepository("tickets", await temporaryFolder());
  const options = { env: { npm_config_registry: registry.url } };
  const config = parse(await readFile(join(dir, "trialrun.yaml"), "utf8"));
  const file = join(await temporaryFolder(), "config.yaml");
  await writeFile(
    file,
    stringify({ ...config, workflows: config.workflows.filter(({ name }) => workflowNames.test(name)) }),
  );
  return { dir, options, ...(await runOn(dir, ["--head", branch, "--config", file], options)) };
}

async function faultyLines(dir: string, { branch, file, from, to = from }: (typeof faults)[number]) {
  const { stdout: lines } = await execa("git", ["show", `${branch}:${file}`], { cwd: dir, lines: true });
  const first = lines.findIndex((line) => line.includes(from));
  const last = lines.findIndex((line, index) => index >= first && line.includes(to));
  if (first < 0 || last < 0) throw new Error(`${file} on ${branch} does not have the faulty text.`);
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset + 1);
}

test.for(faults)("$branch is one $kind in $file, which replays until it is fixed", async (fault) => {
  const { dir, options, report, out } = await runPull(fault.branch, fault.shownBy);

  expect(report.verdict, report.summary).toBe("Failed");
  expect(report.findings).toMatchObject([
    {
      kind: fault.kind,
      attribution: "introduced",
      replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
      location: { file: fault.file, line: expect.toBeOneOf(await faultyLines(dir, fault)) },
    },
  ]);

  const replayOn = (head: string) =>
    cli(["replay", join(out, report.findings[0].reproduction), dir, "--head", head], options);
  const faulty = await replayOn(fault.branch);
  expect(faulty.exitCode, faulty.stdout + faulty.stderr).toBe(1);
  const fixed = await replayOn(`${fault.branch}-fixed`);
  expect(fixed.exitCode, fixed.stdout + fixed.stderr).toBe(0);
});

test("a harmless refactor has no finding and no difference, despite timestamps, ids and tokens", async () => {
  const { report } = await runPull("extract-pricing");

  expect(report).toMatchObject({ verdict: "Passed", findings: [], differences: [], reach: { method: "measured" } });
});
