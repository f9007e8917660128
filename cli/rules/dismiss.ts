import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Dismissed } from "../../crds/memory.ts";
import { type Report, reportSchema } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { hint } from "../../lib/suggest.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import { withoutRejectedRules } from "../../operator/memory/feedback/ledger.ts";
import { withDismissed } from "../../operator/memory/lessons.ts";
import { isGrave } from "../../runner/memory/dismissals.ts";
import { decodeText } from "../../runner/project/texts.ts";
import { readUserFile } from "../local-run.ts";
import { reportFiles } from "../output-folder.ts";
import { ownOrigin, withProject } from "./project.ts";

const maxReportBytes = 32 * 2 ** 20;

export const dismissCommand = (id: string, dir: string, options: { report: string; reason: string }): Promise<void> =>
  withProject(dir, async ({ local }) => {
    if (!options.reason.trim()) throw new RunError("BadUsage", "--reason is empty.");
    const report = await readReport(options.report);
    const subjects = subjectsOf(report);
    const subject = subjects.find((one) => one.id === id);
    if (!subject) {
      const ids = subjects.map((one) => one.id).slice(0, 20);
      const advice = ids.length > 0 ? hint(id, ids) : "It has none.";
      throw new RunError("BadUsage", `The report has no finding or note "${shorten(id, 40)}". ${advice}`);
    }
    const origin = await ownOrigin(dir, "dismissal", "trialrun dismiss");
    await local.update((old) =>
      withoutRejectedRules(withDismissed(old, { ...subject, reason: options.reason, origin })),
    );
    console.log(`Dismissed: ${oneLine(subject.text)}`);
    if (report.findings.some((finding) => finding.id === id && finding.blocking && isGrave(finding)))
      console.log("Reports will say so, but a failure of this kind still blocks.");
    console.log(`To take it back: trialrun rules remove ${oneLine(id)}`);
  });

const subjectsOf = ({ findings, notes }: Report): Omit<Dismissed, "reason" | "origin">[] => [
  ...findings.map(({ id, title, location, code }) => ({
    id,
    subject: "finding" as const,
    text: title,
    file: location?.file,
    code,
  })),
  ...notes.flatMap(({ id, text, location, code, rule }) =>
    id ? { id, subject: "note" as const, text, file: location?.file, code, rule: rule?.id } : [],
  ),
];

/** A run prints the path of its page, so that serves too. */
async function readReport(named: string): Promise<Report> {
  const isFolder = (await stat(named).catch(() => undefined))?.isDirectory();
  const path = isFolder || named.endsWith(".html") ? join(isFolder ? named : dirname(named), reportFiles.json) : named;
  const text = decodeText(await readUserFile(path, maxReportBytes));
  try {
    return reportSchema.parse(JSON.parse(text));
  } catch {
    throw new RunError("BadUsage", `${path} is not a report of Trialrun.`);
  }
}
