import { totalmem } from "node:os";
import { ExecaError, execa } from "execa";
import { formatDuration } from "../../../lib/duration.ts";
import { bundlePath } from "../../bundles.ts";
import type { Source, Sources } from "../../project/source.ts";
import type { Later } from "../codebase.ts";
import { editsOf } from "../origins.ts";
import { dialectOf } from "../read/dialects.ts";
import type { Service } from "../services.ts";
import type { Survey } from "../survey.ts";
import { decodeSurvey, type Order, type OrderedCommit, type OrderedServices } from "./protocol.ts";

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

/** Linking makes much that is soon dropped, which a roomy nursery never copies. */
const heapPerYoung = 48;

/** The graph is begun while the services are still being found. */
export const surveyCommit = (head: Source, services: Later<Service[]>, options: LaunchOptions): Promise<Survey> =>
  launch(
    { head: ordered(head) },
    Promise.resolve(services).then((found) => ({ head: found, base: [] })),
    options,
  );

export async function surveyChange(
  { head, base }: Sources,
  services: OrderedServices,
  options: LaunchOptions,
): Promise<Survey> {
  const edits = await editsOf(await head.changesSince(base), (path) => dialectOf(path) !== undefined);
  return launch({ head: ordered(head), change: { base: ordered(base), edits } }, services, options);
}

const ordered = ({ objectStore, tree }: Source): OrderedCommit => ({ objectStore, tree });

/** A stranger's code may make the graph slow or huge, so it is built in a process of its own, which can be ended. */
async function launch(
  order: Pick<Order, "head" | "change">,
  services: Later<OrderedServices>,
  { signal, cacheDir, timeoutMs }: LaunchOptions,
): Promise<Survey> {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const heapMiB = Math.min(maxHeapMiB, Math.floor((shareOfMemory * memory) / 2 ** 20));
  const youngMiB = Math.ceil(heapMiB / heapPerYoung);
  const limits = [`--max-old-space-size=${heapMiB}`, `--max-semi-space-size=${youngMiB}`];
  async function* lines() {
    yield `${JSON.stringify({ ...order, cacheDir, maxBytes: (heapMiB * 2 ** 20) / heapPerByte } satisfies Order)}\n`;
    yield `${JSON.stringify(await services)}\n`;
  }
  try {
    const surveying = execa(process.execPath, [...limits, bundlePath("graph.mjs")], {
      stdin: lines(),
      cancelSignal: signal,
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 2 ** 28,
    });
    const [{ stdout }] = await Promise.all([surveying, services]);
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
