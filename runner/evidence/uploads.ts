import type { Evidence, Report } from "../../crds/report.ts";
import { plural } from "../../lib/text.ts";
import { NotKept } from "../run-api-client.ts";
import type { EvidenceSink } from "./sink.ts";

/** So many make a note that fits in a comment. The rest follow in further notes. */
const pathsPerNote = 5;

/** Sends evidence to the operator. A file that it has no room for costs a note in the report, and never the verdict. */
export class EvidenceUploads implements EvidenceSink {
  readonly #send: EvidenceSink["put"];
  /** Why, by path. */
  readonly #refused = new Map<string, string>();

  constructor(send: EvidenceSink["put"]) {
    this.#send = send;
  }

  async put(path: string, content: Buffer): Promise<void> {
    try {
      await this.#send(path, content);
      this.#refused.delete(path);
    } catch (error) {
      if (!(error instanceof NotKept)) throw error;
      this.#refused.set(path, error.message);
    }
  }

  /** Names each file that was not kept, and shows none of them as a screenshot, a trace or a log. */
  accountedFor(report: Report): Report {
    if (this.#refused.size === 0) return report;
    const kept: Report = JSON.parse(JSON.stringify(report), (key, value) =>
      key === "evidence" && Array.isArray(value)
        ? value.filter((each: Evidence) => !this.#refused.has(each?.path))
        : value,
    );
    const notes = [...new Set(this.#refused.values())].flatMap((why) => this.#notesOn(why));
    return { ...kept, notes: [...kept.notes, ...notes] };
  }

  #notesOn(why: string): Report["notes"] {
    const paths = [...this.#refused].filter(([, reason]) => reason === why).map(([path]) => path);
    return Array.from({ length: Math.ceil(paths.length / pathsPerNote) }, (_, index) => {
      const some = paths.slice(index * pathsPerNote, (index + 1) * pathsPerNote).join(", ");
      const start = index === 0 ? `${why} Not kept, ${plural(paths.length, "file")} of evidence` : "Also not kept";
      return { text: `${start}: ${some}.` };
    });
  }
}
