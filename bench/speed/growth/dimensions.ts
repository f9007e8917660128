import type { Report } from "../../../crds/report.ts";
import { type App, withFiles, withLog, withRoutes, withSteps } from "./apps.ts";

/** One way in which a project can be large. */
export interface Dimension {
  unit: string;
  /** The smaller of the two. */
  size: number;
  app(size: number): App;
  /** A limit of Trialrun's that helps the figure. */
  caveat?: string;
  /** By the report, so that a run which skipped its work gives no figure. */
  wasDone(report: Report, size: number): boolean;
}

const changedLinesRun = ({ reach }: Report) => Number(/^\d+/.exec(reach.summary)?.[0]);

export const stepsTaken = ({ ran }: Report): number =>
  ran.workflows.reduce((total, { head, steps }) => total + (head === "passed" ? steps : 0), 0);

export const dimensions: Dimension[] = [
  {
    unit: "routes",
    // The probes take at most 400.
    size: 20,
    app: withRoutes,
    // Each route has one changed line.
    wasDone: (report, size) => changedLinesRun(report) === size,
  },
  { unit: "declared steps", size: 300, app: withSteps, wasDone: (report, size) => stepsTaken(report) >= size },
  {
    unit: "files",
    size: 1000,
    app: (size) => withFiles(size, 1),
    caveat: "detection and the explorers read 5,000",
    wasDone: (report) => changedLinesRun(report) === 1,
  },
  {
    unit: "changed files",
    // Reach reads at most 500.
    size: 50,
    app: (size) => withFiles(size, size),
    wasDone: (report, size) => changedLinesRun(report) === size,
  },
  {
    unit: "MB of log a side",
    size: 10,
    app: withLog,
    caveat: "only the ends of a log are kept",
    wasDone: (report) => changedLinesRun(report) === 1,
  },
];
