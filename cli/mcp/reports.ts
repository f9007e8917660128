import { join } from "node:path";
import type { Finding, Report } from "../../crds/report.ts";
import { Misuse } from "../../runner/agents/model/tool.ts";
import type { OutputFolder } from "../output-folder.ts";
import type { Facts } from "./answer.ts";
import type { Tried } from "./target.ts";

const maxKept = 20;

/** What a run or a proof left. */
export interface Kept {
  report: Report;
  out: OutputFolder;
  tried: Tried;
}

/** The server's latest reports, with their evidence. */
export class Reports {
  /** The newest first. */
  readonly #kept: Kept[] = [];
  /** The last run, and the proofs since. */
  #current: Kept[] = [];

  async keep(kept: Kept, kind: "run" | "proof"): Promise<void> {
    this.#kept.unshift(kept);
    const dropped = this.#kept.splice(maxKept);
    this.#current = [kept, ...(kind === "proof" ? this.#current : [])].filter((one) => !dropped.includes(one));
    await Promise.all(dropped.map(({ out }) => out.discard()));
  }

  /** Those of the last run and of the proofs since, or nothing before either. */
  get findings(): Finding[] | undefined {
    if (this.#current.length === 0) return undefined;
    const ids = new Set(this.#current.flatMap(({ report }) => report.findings.map(({ id }) => id)));
    return [...ids].map((id) => this.find(id).finding);
  }

  withReproduction(path: string): Kept | undefined {
    return this.#kept.find(({ report, out }) =>
      report.findings.some((one) => join(out.dir, one.reproduction) === path),
    );
  }

  /**
   * The latest report with this finding. One in which it blocks wins over a later proof, where it might not, since a
   * model chose the steps.
   */
  find(id: string): Kept & { finding: Finding } {
    const sightingsIn = (list: Kept[]) =>
      list.flatMap((kept) =>
        kept.report.findings.filter((one) => one.id === id).map((finding) => ({ ...kept, finding })),
      );
    const found = sightingsIn(this.#current).find(({ finding }) => finding.blocking) ?? sightingsIn(this.#kept)[0];
    if (found) return found;
    const known = this.findings?.map((one) => one.id).join(", ");
    const advice = known ? `The latest are ${known}.` : "Call run to get some.";
    throw new Misuse(`No finding in this server's last ${maxKept} runs and proofs has the id ${id}. ${advice}`);
  }
}

export const findingFacts = (findings: Finding[]): Facts["findings"] =>
  findings.map(({ id, kind, attribution, blocking, replays }) => ({ id, kind, attribution, blocking, replays }));
