import { randomBytes } from "node:crypto";
import { access, constants, mkdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Report } from "../crds/report.ts";
import { RunError } from "../crds/verdict.ts";
import { realPathInside, writeInside } from "../lib/inside.ts";
import { messageOf } from "../lib/text.ts";
import { renderPage } from "../report/html/page.ts";
import { renderJunit } from "../report/junit/xml.ts";
import { renderComment } from "../report/markdown/comment.ts";
import { readPatches } from "../report/patches.ts";
import { pageFile, type ReadEvidence } from "../report/select.ts";
import { type EvidenceSink, evidenceFolder } from "../runner/evidence/sink.ts";

export const reportFiles = { json: "report.json", page: pageFile, junit: "junit.xml", comment: "comment.md" } as const;

export const reportJson = (report: Report): string => `${JSON.stringify(report, null, 2)}\n`;

/** Where a local run's files go. Unless the user names it, it exists only once there is something to keep. */
export class OutputFolder implements EvidenceSink {
  readonly dir: string;
  readonly isNamed: boolean;
  #isUsed = false;

  constructor(named: string | undefined) {
    this.isNamed = named !== undefined;
    this.dir = resolve(named ?? join(tmpdir(), `trialrun-report-${randomBytes(6).toString("hex")}`));
  }

  get ownFiles(): string[] {
    return [...Object.values(reportFiles), evidenceFolder].map((name) => join(this.dir, name));
  }

  get isUsed(): boolean {
    return this.#isUsed;
  }

  /** Fails now, not after the run. */
  async check(): Promise<void> {
    if (!this.isNamed) return;
    try {
      await mkdir(this.dir, { recursive: true });
      await access(this.dir, constants.W_OK);
    } catch (error) {
      throw new RunError("BadUsage", `--out ${this.dir} is not a folder that can be written: ${messageOf(error)}`);
    }
    this.#isUsed = true;
  }

  async put(path: string, content: Buffer): Promise<void> {
    this.#isUsed = true;
    await mkdir(this.dir, { recursive: true, mode: this.isNamed ? undefined : 0o700 });
    // A folder in the checkout may hold links that the branch has committed.
    await writeInside(this.dir, path, content);
  }

  readonly read: ReadEvidence = async (path) => {
    const file = await realPathInside(this.dir, join(this.dir, path));
    return file === undefined ? undefined : readFile(file).catch(() => undefined);
  };

  async putReport(report: Report): Promise<void> {
    const page = await renderPage(report, this.read);
    const comment = renderComment(report, { patches: await readPatches(report, this.read) });
    await this.put(reportFiles.json, Buffer.from(reportJson(report)));
    await this.put(reportFiles.page, Buffer.from(page));
    await this.put(reportFiles.junit, Buffer.from(renderJunit(report)));
    await this.put(reportFiles.comment, Buffer.from(`${comment}\n`));
  }

  /** Removes what a run that broke off had written, unless the folder is the user's. */
  async discard(): Promise<void> {
    if (this.isNamed) return;
    await rm(this.dir, { recursive: true, force: true });
    this.#isUsed = false;
  }
}
