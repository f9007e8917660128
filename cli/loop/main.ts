import { join } from "node:path";
import { printable, withoutCiCommands } from "../../lib/text.ts";
import { errorReport } from "../../runner/engine/verdict/error-report.ts";
import { GitError } from "../../runner/project/git.ts";
import { removeFolder } from "../../runner/sandbox/local/cleanup.ts";
import { localRedactor, makeScratchFolder } from "../local-run.ts";
import { nearPath } from "../near-path.ts";
import { reportFiles } from "../output-folder.ts";
import { watchForStop } from "../stop.ts";
import type { LoopOptions } from "./command.ts";
import { Loop } from "./loop.ts";
import { type Ending, type LoopResult, outcomes } from "./result.ts";
import { openSession, type Session } from "./session.ts";
import { resultText } from "./words.ts";

export async function loopCommand(dir: string, options: LoopOptions): Promise<number> {
  const redactor = localRedactor();
  const forTerminal = (text: string) => withoutCiCommands(printable(redactor.redact(text)));
  const say = (line: string) => console.error(forTerminal(line));
  const scratch = await makeScratchFolder();
  const { signal, release } = watchForStop();
  const home = process.cwd();
  let session: Session | undefined;
  let loop: Loop | undefined;
  let ending: Ending;
  try {
    session = await openSession(dir, options, { scratch, signal, say });
    loop = new Loop(session);
    ending = await loop.run();
  } catch (error) {
    if (process.env.TRIALRUN_LOG_LEVEL === "debug") console.error(error);
    ending = { outcome: "Error", summary: summaryOf(signal.aborted ? signal.reason : error) };
  } finally {
    process.chdir(home);
    await removeFolder(scratch);
    release();
  }

  const { rounds = [], savedWork = [], pushed, standing } = loop ?? {};
  const result: LoopResult = redactor.redactValue({
    version: 1,
    ...ending,
    ...{ rounds, unresolved: standing?.unresolved ?? [], savedWork, pushed },
    out: standing && session?.folder.dir,
    report: standing?.report,
  });
  await session?.folder.finish(result, standing?.out.dir);
  if (options.json) console.log(JSON.stringify(result, null, 2));
  else (result.outcome === "Error" ? console.error : console.log)(`\n${forTerminal(resultText(result))}`);
  if (session && standing) say(`Report: ${nearPath(join(session.folder.dir, reportFiles.page))}`);
  return outcomes[result.outcome];
}

const summaryOf = (error: unknown) =>
  error instanceof GitError ? `git failed: ${error.message}` : errorReport(error).summary;
