import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { withLocalSandbox } from "../../cli/local-run.ts";
import { OutputFolder } from "../../cli/output-folder.ts";
import { recallSchema } from "../../crds/memory.ts";
import { reportSchema } from "../../crds/report.ts";
import { ruleIdOf } from "../../crds/rule.ts";
import { Redactor } from "../../lib/redact.ts";
import { runTrial } from "../../runner/engine/run.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { modelKey, modelName, startModel } from "./model.ts";
import { temporaryFolder } from "./project.ts";

export const merged = { kind: "merge", label: "#12", url: "https://github.example/acme/shop/pull/12" } as const;
export const said = { kind: "comment", label: "a review comment on #7", url: `${merged.url}#c7`, by: "ada" } as const;

export const learned = (text, more = {}) => ({ id: ruleIdOf({ text, ...more }), text, ...more, origin: said });

/** What memory holds once a maintainer has turned down a report's finding or note. */
export const dismissing = ({ id, title, text, location, code, rule }) => ({
  ...{ id, subject: title ? "finding" : "note", text: title ?? text },
  ...{ file: location?.file, code, rule: rule?.id, reason: "It is meant", origin: said },
});

/** A run of the working tree against main that is told of exactly this memory. With `scripts` it has a model. */
export async function runRemembering(dir, known, scripts = undefined, { isolation = true } = {}) {
  const memory = recallSchema.parse({ rules: [], removedRules: [], dismissed: [], guards: [], logins: [], ...known });
  const out = await temporaryFolder();
  const model = scripts && (await startModel(scripts));
  if (model) onTestFinished(model.close);
  const agents = model && {
    model: { name: modelName, baseUrl: model.baseUrl, key: modelKey, tokenLimitField: "max_tokens" as const },
  };
  const report = await withLocalSandbox({ isolation }, new Redactor(), async (environment) => {
    const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
    const sources = await checkout.sources(undefined, "main", []);
    return runTrial({ ...environment, progress() {} }, { sources, evidence: new OutputFolder(out), memory, agents });
  });
  expect(model?.faults ?? []).toEqual([]);
  return { report: reportSchema.parse(report), out, model, read: (path) => readFile(join(out, path), "utf8") };
}
