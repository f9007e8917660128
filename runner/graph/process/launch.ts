import { totalmem } from "node:os";
import { ExecaError, execa } from "execa";
import type { SideRole } from "../../../crds/report.ts";
import { formatDuration } from "../../../lib/duration.ts";
import { bundlePath } from "../../bundles.ts";
import type { Source, Sources } from "../../project/source.ts";
import { editsOf } from "../origins.ts";
import { dialectOf } from "../read/dialects.ts";
import type { Service } from "../services.ts";
import type { Survey } from "../survey.ts";
import { decodeSurvey, type Order, type OrderedCommit } from "./protocol.ts";

export interface LaunchOptions {
  signal: AbortSignal;
  /** Where readings and graphs are kept between runs. */
  cacheDir?: string;
  timeoutMs?: number;
}

/** Its message is a clause, such as "it ran out of memory". */
export class GraphFailure extends Error {}

const maxHeapMiB = 768;
const shareOfMemory = 1 / 3;
/** A byte of source keeps about 11 of the heap, and the collector needs room. */
const heapPerByte = 18;

export const surveyCommit = (head: Source, services: Service[], options: LaunchOptions): Promise<Survey> =>
  launch({ head: ordered(head, services) }, options);

export async function surveyChange(
  { head, base }: Sources,
  services: Record<SideRole, Service[]>,
  options: LaunchOptions,
): Promise<Survey> {
  const edits = await editsOf(await head.changesSince(base), (path) => dialectOf(path) !== undefined);
  return launch({ head: ordered(head, services.head), change: { base: ordered(base, services.base), edits } }, options);
}

const ordered = ({ objectStore, tree }: Source, services: Service[]): OrderedCommit => ({
  objectStore,
  tree,
  services,
});

/** A stranger's code may make the graph slow or huge, so it is built in a process of its own, which can be ended. */
async function launch(
  order: Pick<Order, "head" | "change">,
  { signal, cacheDir, timeoutMs }: LaunchOptions,
): Promise<Survey> {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const heapMiB = Math.min(maxHeapMiB, Math.floor((shareOfMemory * memory) / 2 ** 20));
  const limits = [`--max-old-space-size=${heapMiB}`, "--max-semi-space-size=8"];
  try {
    const { stdout } = await execa(process.execPath, [...limits, bundlePath("graph.mjs")], {
      input: JSON.stringify({ ...order, cacheDir, maxBytes: (heapMiB * 2 ** 20) / heapPerByte } satisfies Order),
      cancelSignal: signal,
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 2 ** 28,
    });
    return decodeSurvey(stdout);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ExecaError)) throw error;
    const complaint = Buffer.from(error.stderr ?? "")
      .toString()
      .trim();
    if (error.timedOut) throw new GraphFailure(`it took longer than ${formatDuration(timeoutMs ?? 0)}`);
    if (complaint.includes("heap out of memory"))
      throw new GraphFailure(`it needed more than ${heapMiB} MiB of memory`);
    throw new GraphFailure(complaint || `its process ended with ${error.signal ?? error.code ?? error.exitCode}`);
  }
}
