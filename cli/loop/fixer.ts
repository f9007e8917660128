import { spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const graceMs = 5000;

export interface FixerCall {
  command: string;
  dir: string;
  /** The file that is its standard input. */
  input: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface FixerExit {
  /** Absent when a signal ended it. */
  exitCode?: number;
  timedOut: boolean;
}

/**
 * Runs the user's command to its end, and ends whatever it left running, which could otherwise edit files after they
 * were checked. Its input is a file, so it need not be read, and its output is our standard error.
 */
export async function runFixer({ command, dir, input, env, timeoutMs, signal }: FixerCall): Promise<FixerExit> {
  signal.throwIfAborted();
  const file = await open(input);
  const child = spawn(command, {
    shell: true,
    cwd: dir,
    env: { ...process.env, ...env },
    stdio: [file.fd, process.stderr.fd, process.stderr.fd],
    detached: true,
  });
  // A timer cannot wait longer than this.
  const deadline = AbortSignal.timeout(Math.min(timeoutMs, 2 ** 31 - 1));
  try {
    const [exitCode] = await once(child, "exit", { signal: AbortSignal.any([signal, deadline]) });
    return { exitCode: exitCode ?? undefined, timedOut: false };
  } catch (error) {
    signal.throwIfAborted();
    if (!deadline.aborted) throw error;
    return { timedOut: true };
  } finally {
    if (child.pid) await endGroup(child.pid);
    await file.close();
  }
}

async function endGroup(leader: number): Promise<void> {
  const send = (signal: NodeJS.Signals | 0) => {
    try {
      return process.kill(-leader, signal);
    } catch {
      return false;
    }
  };
  const deadline = Date.now() + graceMs;
  for (let isAlive = send("SIGTERM"); isAlive && Date.now() < deadline; isAlive = send(0)) await sleep(25);
  send("SIGKILL");
}
