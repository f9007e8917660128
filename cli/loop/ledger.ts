import { join } from "node:path";
import type { Finding, Report } from "../../crds/report.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { lostSecret, type Replay } from "../../runner/engine/replay.ts";
import type { OutputFolder } from "../output-folder.ts";
import { readReproduction } from "../replay.ts";
import type { Issue } from "./result.ts";

/** A finding that the change introduced, in any run so far. */
export interface Case {
  finding: Finding;
  /** Its reproduction's path. */
  file: string;
  /** Read before the command could touch the file. Absent for one that is not replayed here. */
  reproduction?: Reproduction;
  /** On the files as they are now. */
  replay?: Replay;
}

export type Judge = "here" | "cluster";

/** What a run says of the change. */
export interface Standing {
  judge: Judge;
  report: Report;
  out: OutputFolder;
  unresolved: Issue[];
  /** Unresolved cases that this run did not report again. */
  lingering: Case[];
  /** What the cluster wrote, where its report cannot be had. */
  remarks?: string;
  /** Why the cluster's check passes although its verdict does not. */
  waiver?: string;
}

const isDoubtful = ({ attribution }: Finding) => attribution !== "preexisting" && attribution !== "fixed";

/** Follows findings from run to run. Not being found again is no proof that one is mended. */
export class Ledger {
  readonly #cases = new Map<string, Case>();
  /** Only a dismissal from before the command first ran is certain to be the team's, and not the command's. */
  readonly #dismissedAtFirst = new Map<Judge, Set<string>>();

  get cases(): Case[] {
    return [...this.#cases.values()];
  }

  get reproductions(): Reproduction[] {
    return this.cases.flatMap(({ reproduction }) => reproduction ?? []);
  }

  /** Findings that were handed over, and that have been dismissed since. */
  dismissedIn({ findings }: Report): Finding[] {
    const wasOpen = ({ id }: Finding) => this.#cases.has(id) && !this.#cases.get(id)?.finding.dismissed;
    return findings.filter((finding) => finding.dismissed && wasOpen(finding));
  }

  async enter(judge: Judge, report: Report, out: OutputFolder): Promise<Standing> {
    const { findings, rechecked = [] } = report;
    const settled = findings.filter(({ dismissed, blocking }) => dismissed && !blocking);
    const accepted = this.#dismissedAtFirst.get(judge) ?? new Set(settled.map(({ id }) => id));
    this.#dismissedAtFirst.set(judge, accepted);
    const open = findings.filter(
      (finding) => isDoubtful(finding) && !(settled.includes(finding) && accepted.has(finding.id)),
    );

    const lingering = this.cases.filter(({ finding: { id }, replay, reproduction }) => {
      // A local run settles only cases that can be replayed here, and the cluster only the others.
      if (open.some((found) => found.id === id) || (judge === "here") !== Boolean(reproduction)) return false;
      const result = rechecked.find((each) => each.id === id)?.result ?? replay?.result;
      // A cluster replays only some of its earlier findings, and a run of code that is base's again replays none.
      const owesReplay = judge === "here" && report.verdict !== "Skipped";
      return replay?.result === "failed" || (result ? result !== "passed" : owesReplay);
    });
    for (const finding of open.filter(({ attribution }) => attribution === "introduced")) {
      const file = join(out.dir, finding.reproduction);
      // Steps that came from elsewhere are not run on this machine unasked.
      const read = judge === "here" ? await readReproduction(file) : this.#cases.get(finding.id)?.reproduction;
      this.#cases.set(finding.id, { finding, file, reproduction: read && !lostSecret(read) ? read : undefined });
    }
    const unresolved = [...open, ...lingering.map(({ finding }) => finding)].map(({ id, title }) => ({ id, title }));
    return { judge, report, out, unresolved, lingering };
  }
}
