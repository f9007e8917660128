import { readFileSync } from "node:fs";
import { maxHeaderSize } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { maxUploadBytes } from "../../crds/access-api.ts";
import { maxServices, maxWorkflows } from "../../crds/config.ts";
import { maxNesting, maxProblems } from "../../crds/reading-limits.ts";
import { evidencePathSchema } from "../../crds/report.ts";
import { maxReproductionBytes, maxReproductionSteps } from "../../crds/reproduction.ts";
import { maxBodyBytes } from "../../crds/run-api.ts";
import { maxParallel, maxSteps } from "../../crds/step.ts";
import { maxAliasText, maxAliasValues, maxYamlTokens } from "../../crds/yaml-document.ts";
import { maxYamlBytes } from "../../crds/yaml-file.ts";
import { formatBytes as size } from "../../lib/bytes.ts";
import { formatDuration as time } from "../../lib/duration.ts";
import { maxJsonNesting } from "../../lib/json.ts";
import { maxHeadersMs, maxRequestMs } from "../../lib/request-limits.ts";
import { listen } from "../../lib/sockets.ts";
import { grouped as count } from "../../lib/text.ts";
import { maxRequestBytes as maxModelRequestBytes } from "../../operator/server/model-routes.ts";
import { someRunApi } from "../../operator/server/test-support.ts";
import { maxWebhookBytes } from "../../operator/server/webhooks.ts";
import { failedReport } from "../../operator/test-support.ts";
import { maxRoutes } from "../../runner/explorers/api/routes/catalogue.ts";
import { recordedBodyBytes } from "../../runner/gateway/gateway.ts";
import { maxOtlpBytes } from "../../runner/gateway/otlp.ts";
import { maxFiles as maxComposeFiles, maxWrittenServices } from "../../runner/project/compose/reader.ts";
import { maxMockFilesBytes } from "../../runner/project/mocks/files.ts";
import { maxMocksBytes } from "../../runner/project/mocks/load.ts";
import { treeLimits } from "../../runner/project/tree-limits.ts";
import { RunApiClient } from "../../runner/run-api-client.ts";
import { maxFileBytes as maxCarriedBytes } from "../../runner/supervisor/client.ts";
import { maxSourceBytes } from "../../runner/telemetry/read.ts";
import { cli, configWith, createProject, serverSource } from "../support/project.ts";

test("docs/limits.md gives each limit the value that the code has", () => {
  const rows = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8")
    .match(/^\|.*/gm)
    .slice(2);

  expect(Object.fromEntries(rows.map((row) => row.split(/ *\| */).slice(1, 3)))).toEqual({
    "`trialrun.yaml`, `--config` or a compose file": size(maxYamlBytes),
    "A reproduction": size(maxReproductionBytes),
    "Nesting in those, in `spec.config` and in a mock's file": `${maxNesting} levels`,
    "What the aliases of a YAML file add": `${count(maxAliasValues)} values, ${size(maxAliasText)} of text`,
    "Tokens of a YAML file": count(maxYamlTokens),
    "Mistakes in a file": count(maxProblems),
    Services: count(maxServices),
    Workflows: count(maxWorkflows),
    "Steps of a workflow, or of a login": count(maxSteps),
    "Requests of a `parallel` step": count(maxParallel),
    "Steps of a reproduction": count(maxReproductionSteps),
    "Routes that are probed": count(maxRoutes),
    "Compose files": `${maxComposeFiles}, each with ${maxWrittenServices} services`,
    "The mocks of a config": size(maxMocksBytes),
    "The files that mocks name": size(maxMockFilesBytes),
    "A telemetry file or reply, unpacked": size(maxSourceBytes),
    "Nesting of other JSON": `${count(maxJsonNesting)} levels`,
    "Files and folders of a side": count(treeLimits.entries),
    "The files of a side together": size(treeLimits.bytes),
    "A path of a side": `${count(treeLimits.pathBytes)} bytes, ${treeLimits.nameBytes} for a name`,
    "The paths of a side together": size(treeLimits.listingBytes),
    "The upload of `run --cluster`": size(maxUploadBytes),
    "A folder's data at an upgrade, compressed": size(maxCarriedBytes),
    "A report in a cluster": size(maxBodyBytes.report),
    "An evidence path": `${evidencePathSchema.maxLength} characters`,
    "Run API: a git request, a batch of the log": [maxBodyBytes.git, maxBodyBytes.log].map(size).join(", "),
    "Run API: a side, a built image, progress": [maxBodyBytes.side, maxBodyBytes.built, maxBodyBytes.progress]
      .map(size)
      .join(", "),
    "Run API: a model call": size(maxModelRequestBytes),
    "A webhook's body": size(maxWebhookBytes),
    "A request's address and headers": size(maxHeaderSize),
    "Time for the headers to reach the operator": time(maxHeadersMs),
    "Time for a whole request: webhooks": time(maxRequestMs.webhook),
    "Time for a whole request: previews, image pulls": time(maxRequestMs.usual),
    "Time for a whole request: run API, evidence": time(maxRequestMs.upload),
    "The body of a side's outbound call": size(recordedBodyBytes),
    "A side's OTLP request, packed or unpacked": size(maxOtlpBytes),
  });
});

test("a pipe that never ends is refused as a config at the limit", async () => {
  const { dir } = await createProject({});

  const { exitCode, stdout, stderr } = await cli(["run", dir, "--config", "/dev/zero"]);

  expect([exitCode, stdout + stderr]).toEqual([3, expect.stringContaining("larger than the limit of 1 MiB")]);
});

test("an app that takes and gives JSON at and past the limits on nesting is judged as any other", async () => {
  const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
  const reply =
    'response.setHeader("content-type", "application/json").end("[".repeat(body.levels) + "]".repeat(body.levels))';
  const steps = [maxJsonNesting, 50_000].map((levels) => ({
    request: "POST /",
    json: { levels, deep: JSON.parse(nested(maxNesting - 6)) },
    expect: { status: 200 },
  }));
  const files = (prelude: string) => ({ "server.js": serverSource({ "POST /": reply }, prelude) });
  const project = await createProject(
    { ...files(""), "trialrun.yaml": configWith(steps) },
    files("state.changed = true;"),
  );

  expect((await project.run()).report).toMatchObject({ verdict: "Passed" });
});

test("a report that is too large for the operator ends the run with an error that names the limit", async () => {
  const { app, signer, id, files } = await someRunApi();
  const { port, close } = await listen(createAdaptorServer(app), { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const token = await signer.runApiToken({ ...id, role: "runner", run: "team/store" });

  await new RunApiClient(`http://127.0.0.1:${port}`, token).putReport({
    ...failedReport(),
    summary: "a".repeat(maxBodyBytes.report),
  });

  expect((await files.submission.read()).report).toMatchObject({
    verdict: "Error",
    summary: expect.stringContaining("The verdict was Failed, but the report is larger than the limit of 8 MiB"),
  });
});
