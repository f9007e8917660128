import { createReadStream } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hostPatternSchema } from "../crds/mock.ts";
import { RunError } from "../crds/verdict.ts";
import { maxYamlBytes } from "../crds/yaml-file.ts";
import { formatBytes, readUpTo } from "../lib/bytes.ts";
import { Redactor } from "../lib/redact.ts";
import { messageOf } from "../lib/text.ts";
import type { RunEnvironment } from "../runner/engine/context.ts";
import { bubblewrapProblem } from "../runner/sandbox/local/bubblewrap.ts";
import { removeFolder } from "../runner/sandbox/local/cleanup.ts";
import { LocalSandbox } from "../runner/sandbox/local/local-sandbox.ts";
import { graphCacheDir, openCaches } from "./cache.ts";
import { createProgressDisplay, type ProgressDisplay } from "./progress.ts";
import type { PullName } from "./pull/pull-name.ts";
import { watchForStop } from "./stop.ts";

export interface LocalOptions {
  head?: string;
  /** In place of `head`. */
  pr?: PullName;
  isolation: boolean;
  allowDownload?: string[];
  /** False to neither use nor add to this machine's caches. */
  cache?: boolean;
  /** The folder whose builds are kept. */
  project?: string;
  /** For a caller that outlives the run. In place of Ctrl-C. */
  signal?: AbortSignal;
  /** In place of standard error. */
  display?: ProgressDisplay;
}

/** No side is given the user's variables, but a file in the project may hold the same secret. */
export function localRedactor(): Redactor {
  const redactor = new Redactor();
  redactor.addFromEnvironment(process.env);
  return redactor;
}

/** Lends `work` a sandbox and a scratch folder, and removes both however it ends, Ctrl-C included. */
export async function withLocalSandbox<T>(
  options: LocalOptions,
  redactor: Redactor,
  work: (environment: RunEnvironment) => Promise<T>,
): Promise<T> {
  const downloadHosts = options.allowDownload ?? [];
  checkDownloadHosts(downloadHosts);

  const scratch = await makeScratchFolder();
  const { signal, release } = options.signal ? { signal: options.signal, release() {} } : watchForStop();
  const display = options.display ?? createProgressDisplay();
  try {
    const isCached = options.cache !== false;
    const [isolated, caches] = await Promise.all([
      chooseIsolation(options, display),
      isCached ? openCaches(options.project) : undefined,
    ]);
    const sandbox = new LocalSandbox({ dir: scratch, isolated, downloadHosts, signal, caches });
    // Closing the sandbox is what ends a step that is waiting on the browser.
    const interrupt = () => sandbox.close().catch(() => {});
    signal.addEventListener("abort", interrupt);
    const progress: RunEnvironment["progress"] = (event) => display.show(redactor.redactValue(event));
    const environment = { sandbox, scratch, signal, redactor, progress };
    return await work({ ...environment, graphCacheDir: isCached ? graphCacheDir() : undefined }).finally(() => {
      signal.removeEventListener("abort", interrupt);
      return sandbox.close();
    });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await removeFolder(scratch);
    display.stop();
    release();
  }
}

export function checkDownloadHosts(hosts: string[] = []): void {
  const wrong = hosts.find((host) => !hostPatternSchema.safeParse(host).success);
  if (wrong !== undefined)
    throw new RunError("BadUsage", `--allow-download takes a host such as files.example.com, not "${wrong}".`);
}

/** The folder holds unix sockets, whose paths may have about 100 bytes. With `holdsOthers`, it holds such folders. */
export async function makeScratchFolder({ holdsOthers = false } = {}): Promise<string> {
  const parent = Buffer.byteLength(tmpdir()) <= (holdsOthers ? 44 : 60) ? tmpdir() : "/tmp";
  return mkdtemp(join(parent, "trialrun-")).catch((error) => {
    throw new RunError("BadUsage", `No temporary folder can be made in ${parent}. Check TMPDIR: ${messageOf(error)}`);
  });
}

/** The working tree is the user's own code. Any other head may be a stranger's. */
async function chooseIsolation(options: LocalOptions, display: ProgressDisplay): Promise<boolean> {
  const { isolation, pr, head = pr && `#${pr.number}` } = options;
  const problem = isolation ? await bubblewrapProblem() : "--no-isolation was given";
  if (!problem) return true;
  if (isolation && head !== undefined) {
    throw new RunError(
      "IsolationRequired",
      `${head} would run with your access, since ${problem}. Install bubblewrap, or pass --no-isolation if you trust it.`,
    );
  }
  display.warn(`Not isolated, since ${problem}: the app runs with your access to files and the network.`);
  return false;
}

export async function readUserFile(path: string, maxBytes = maxYamlBytes): Promise<Buffer> {
  try {
    const bytes = await readUpTo(createReadStream(path), maxBytes);
    if (!bytes) throw new Error(`it is larger than the limit of ${formatBytes(maxBytes)}`);
    return bytes;
  } catch (error) {
    throw new RunError("BadUsage", `${path} cannot be read: ${messageOf(error)}`);
  }
}
