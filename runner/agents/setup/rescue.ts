import type { Config } from "../../../crds/config.ts";
import type { Finding, Report } from "../../../crds/report.ts";
import { reasons } from "../../../crds/verdict.ts";
import { plural } from "../../../lib/text.ts";
import { isAlone } from "../../engine/alone.ts";
import { onBothSides } from "../../engine/context.ts";
import { configFileOf, yamlWithOverlay } from "../../project/config-text.ts";
import { Annex } from "../annex.ts";
import type { Crew } from "../crew.ts";
import { type Rerun, startedNothing } from "./needs-rescue.ts";
import { workOutConfig } from "./setup.ts";

/** Runs the change with a config that a model works out. The verdict stays open, since nobody has vouched for it. */
export async function rescue(crew: Crew, rerun: Rerun, withinRun: Crew["budget"]): Promise<Report | undefined> {
  const { sandbox, sources, scratch, redactor, progress, recorder } = crew.context;
  if (!sandbox.isolation.isolated) {
    crew.noteProblem("No config was worked out, since the app is not isolated.");
    return undefined;
  }
  await onBothSides((role) => sandbox.removeSide(role));
  const overlay = await workOutConfig(crew);
  const again = (annex: Annex, config: Config) =>
    withinRun.within(rerun({ sandbox: annex, scratch, redactor, progress, signal: withinRun.signal }, config));
  const report = overlay && (await Annex.during(sandbox, (annex) => again(annex, overlay)));
  if (!report || startedNothing(report) || report.ran.services.length === 0) {
    crew.noteProblem("The model found no config that starts the app.");
    return undefined;
  }

  const yaml = yamlWithOverlay((await configFileOf(sources.head)) ?? "", overlay);
  crew.account.config = { yaml, path: await recorder.file("trialrun.yaml", yaml) };
  const broken = report.findings.filter(({ attribution }) => attribution === "introduced");
  const seen = broken[0]
    ? `With it, ${plural(broken.length, "failure")} showed${isAlone(sources) ? "" : " on head alone"}: ${broken[0].title}.`
    : `With it: ${report.summary}`;
  // A base that has a file of its own does not start by head's.
  const where = isAlone(sources) || (await configFileOf(sources.base)) === undefined ? "" : " on the base branch";
  return {
    ...report,
    verdict: reasons.ConfigSuggested,
    reason: "ConfigSuggested",
    summary: `Detection could not start the app, and a model worked out a config. Commit it${where} to get a verdict. ${seen}`,
    score: Math.min(report.score, 3),
    findings: report.findings.map(unblocked),
  };
}

const unblocked = (finding: Finding): Finding =>
  finding.blocking ? { ...finding, blocking: false, caveat: "The app ran with a config that a model wrote." } : finding;
