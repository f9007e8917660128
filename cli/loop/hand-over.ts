import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { parseDuration } from "../../lib/duration.ts";
import { reportFiles, reportJson } from "../output-folder.ts";
import { briefOf } from "./brief.ts";
import { type FixerExit, runFixer } from "./fixer.ts";
import type { Standing } from "./ledger.ts";
import type { Round } from "./result.ts";
import { roundVariable, type Session } from "./session.ts";

/** Nothing of a finding enters the command line or a variable: those hold only paths and numbers. */
export async function handOver(
  session: Session,
  standing: Standing,
  round: number,
  previous?: Round,
): Promise<FixerExit> {
  const { dir, options, folder, signal } = session;
  const part = await folder.part("round", round);
  const [input, report] = [join(part, "findings.txt"), join(standing.out.dir, reportFiles.json)];
  await standing.out.put(reportFiles.json, Buffer.from(reportJson(standing.report)));
  await writeFile(
    input,
    await briefOf({
      standing,
      target: { dir, isolation: options.isolation, allowDownload: options.allowDownload },
      round,
      rounds: options.rounds,
      previous,
    }),
  );
  return runFixer({
    command: options.fixWith,
    dir,
    input,
    env: {
      TRIALRUN_FINDINGS: input,
      TRIALRUN_REPORT: report,
      [roundVariable]: String(round),
      PATH: [process.env.PATH, session.bin].filter(Boolean).join(delimiter),
    },
    timeoutMs: parseDuration(options.fixTimeout),
    signal,
  });
}
