import { RunError } from "../../crds/verdict.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import { watchForStop } from "../stop.ts";
import type { Result } from "./check.ts";
import { type ClusterDoctorOptions, examineCluster } from "./cluster/examine.ts";
import { examineMachine } from "./machine/examine.ts";

interface Options extends ClusterDoctorOptions {
  cluster?: boolean;
  json?: boolean;
}

const exitCodes = { fit: 0, unfit: 1, undecided: 2 } as const;
const [statusWidth, nameWidth] = [11, 19];

export async function doctorCommand(options: Options): Promise<number> {
  const subject = options.cluster ? "cluster" : "machine";
  const checks: Result[] = [];
  const { signal, release } = watchForStop();
  try {
    for await (const result of options.cluster ? examineCluster(options, signal) : examineMachine(signal)) {
      checks.push(result);
      if (!options.json) console.log(linesOf(result));
    }
  } catch (error) {
    const isInterrupt = error instanceof RunError && error.reason === "Interrupted";
    throw isInterrupt ? new RunError("Interrupted", "The checks were stopped.") : error;
  } finally {
    release();
  }

  const count = (status: Result["status"]) => checks.filter((check) => check.status === status).length;
  const verdict = count("failure") > 0 ? "unfit" : count("undecided") > 0 ? "undecided" : "fit";
  const conclusion = {
    fit: `This ${subject} is fit${count("warning") > 0 ? `, with ${plural(count("warning"), "warning")}` : ""}.`,
    unfit: `This ${subject} is not fit: ${plural(count("failure"), "check")} failed.`,
    undecided: `Nothing failed, but ${plural(count("undecided"), "check")} could not decide.`,
  }[verdict];
  console.log(options.json ? JSON.stringify({ version: 1, subject, verdict, checks }, null, 2) : `\n${conclusion}`);
  return exitCodes[verdict];
}

/** What was seen may quote a cluster's objects or a program's output. */
function linesOf(result: Result): string {
  const seen = result.status.padEnd(statusWidth) + result.name.padEnd(nameWidth) + shorten(oneLine(result.seen), 600);
  return result.status === "ok" ? seen : `${seen}\n${" ".repeat(statusWidth + nameWidth)}${oneLine(result.cure)}`;
}
