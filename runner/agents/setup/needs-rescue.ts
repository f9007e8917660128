import type { Config } from "../../../crds/config.ts";
import type { Report } from "../../../crds/report.ts";
import type { RunEnvironment } from "../../engine/context.ts";
import type { Crew } from "../crew.ts";

/** The whole run again, with more config. */
export type Rerun = (environment: RunEnvironment, config: Config) => Promise<Report>;

export const startedNothing = ({ reason }: Report): boolean =>
  reason === "NeitherSideStarts" || reason === "NothingExercised";

export const needsRescue = (report: Report, { specs }: Pick<Crew, "specs">): boolean =>
  startedNothing(report) &&
  specs.base.some(({ isMain, guessed }) => isMain && guessed) &&
  report.findings.every(({ attribution }) => attribution !== "introduced");
