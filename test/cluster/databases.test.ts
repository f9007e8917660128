import { expect, onTestFinished, test } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { ledgerApp } from "../support/ledger-app.ts";
import { createProject } from "../support/project.ts";
import { deleteAllRuns, install } from "./support/installation.ts";
import { fetchFromOperator } from "./support/operator.ts";
import { Run } from "./support/runs.ts";

test("Postgres runs in a restricted pod, is reached by name and on localhost, and head takes over base's rows", async () => {
  const { cluster, github, close } = await install();
  onTestFinished(() => deleteAllRuns().finally(close));
  const project = await createProject(ledgerApp);
  await project.commit({ "migrations/2.sql": "alter table entries add total int not null default 0" });
  await github.addRepository("acme/ledger", project.dir);

  const image = cluster.images.stack;
  const seed = "psql postgres://app@localhost/app -c 'table entries'";
  const config = { services: { web: { image, seed }, db: { image } } };
  const repository = `${github.url}/acme/ledger`;
  const status = await (await Run.apply("ledger", { repository, head: "change", base: "main", config })).finished();
  expect(status.verdict, status.message).toBe("Passed");
  const { ran } = reportSchema.parse(await (await fetchFromOperator(status.reportUrl ?? "")).json());
  expect(ran.workflows).toMatchObject([
    { name: "an entry is kept", head: "passed" },
    { name: "an entry is kept, and then an upgrade", steps: 4, head: "passed" },
  ]);
});
