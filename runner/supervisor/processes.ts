import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { split } from "shlex";
import { type Env, layerEnv } from "../side/layer-env.ts";
import type { ImagePipes } from "./image-pipes.ts";
import { Journal } from "./journal.ts";
import { markerName, portsListenedOn, processesMarked } from "./process-table.ts";
import type { Exit, SpawnRequest } from "./protocol.ts";

/** After a process ends, its last output may be in the pipe, or a child of it may hold the pipe for good. */
const lastOutputMs = 200;
const shell = "/bin/sh";

interface Spawned {
  child: ChildProcess;
  ended: Promise<Exit>;
}

/** Runs a service's commands, and can end all that they started. */
export class Processes {
  readonly journal = new Journal();
  readonly #marker = `${markerName}=${randomUUID()}`;
  readonly #spawned = new Map<number, Spawned>();
  #appDir: string;
  #baseEnv: NodeJS.ProcessEnv;
  /** Set in an image. */
  #pipes: ImagePipes | undefined;
  readonly #ownsStrays: boolean;
  #lastId = 0;

  constructor(appDir: string, baseEnv: NodeJS.ProcessEnv, ownsStrays: boolean) {
    this.#ownsStrays = ownsStrays;
    this.#appDir = appDir;
    this.#baseEnv = baseEnv;
  }

  /** From now on commands run as an image has it, in a network of their own. */
  enterImage(workdir: string, env: NodeJS.ProcessEnv, pipes: ImagePipes): void {
    this.#appDir = workdir;
    this.#baseEnv = { ...this.#baseEnv, ...env };
    this.#pipes = pipes;
  }

  spawn({ command, dir, env, stdin, direct }: SpawnRequest): number {
    const id = ++this.#lastId;
    const cwd = join(this.#appDir, dir);
    const [name = "", value] = this.#markerOf(id).split("=");
    // As in an npm script, the project's own tools come first.
    const own = [join(cwd, "node_modules/.bin"), join(cwd, ".venv/bin"), join(this.#baseEnv.HOME ?? cwd, ".local/bin")];
    const path = [...(direct ? [] : own), env.PATH ?? this.#baseEnv.PATH].join(":");
    const [program = "", ...args] = direct || !existsSync(shell) ? split(command) : [shell, "-c", command];
    const pipes = direct ? this.#pipes?.lend((stream, text) => this.journal.output(id, stream, text)) : undefined;
    const child = spawn(program, args, {
      cwd,
      env: { ...layerEnv(this.#baseEnv as Env, env), PATH: path, [name]: value },
      detached: true,
      stdio: pipes ? ["pipe", ...pipes] : "pipe",
    });
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.setEncoding("utf8").on("data", (text: string) => this.journal.output(id, stream, text));
    }
    // Some dev servers quit when their input ends, so it stays open unless the caller gives one.
    child.stdin?.on("error", () => {});
    if (stdin !== undefined) child.stdin?.end(stdin);

    const ended = new Promise<Exit>((resolve) => {
      child.on("error", (error) => {
        const cause = existsSync(cwd) ? error.message : `the folder ${dir} does not exist`;
        this.journal.output(id, "stderr", `Could not run the command: ${cause}\n`);
        resolve({ code: 127, signal: null });
      });
      if (!pipes) child.on("close", (code, signal) => resolve({ code, signal }));
      child.on("exit", (code, signal) => setTimeout(() => resolve({ code, signal }), lastOutputMs));
    }).then((exit) => {
      this.journal.exit(id, exit);
      return exit;
    });
    this.#spawned.set(id, { child, ended });
    return id;
  }

  /** Null while the process still runs after `waitMs`. */
  async exitOf(id: number, waitMs: number): Promise<Exit | null> {
    const spawned = this.#spawned.get(id);
    if (!spawned) throw new Error(`no process ${id}`);
    return Promise.race([spawned.ended, sleep(waitMs, null, { ref: false })]);
  }

  alive(): number[] {
    const children = [...this.#spawned.values()].flatMap(({ child }) =>
      child.pid && isRunning(child) ? [child.pid] : [],
    );
    return processesMarked(this.#marker, this.#ownsStrays, children);
  }

  listeningPorts(): number[] {
    return this.#pipes ? portsListenedOn([process.pid], true) : portsListenedOn(this.alive());
  }

  /** Ends one process and its offspring, or all of them. With `graceMs` they may first save their data. */
  async kill(id: number | undefined, graceMs: number): Promise<void> {
    const targets = [...this.#spawned].filter(([key]) => id === undefined || key === id);
    const groups = targets.flatMap(([, { child }]) => (child.pid ? [-child.pid] : []));
    const alive = () => [
      ...(id === undefined ? this.alive() : processesMarked(this.#markerOf(id))),
      ...targets.flatMap(([, { child }]) => (child.pid && isRunning(child) ? [child.pid] : [])),
    ];
    for (const [name, patienceMs] of [
      ["SIGTERM", graceMs],
      ["SIGKILL", 10_000],
    ] as const) {
      if (patienceMs === 0) continue;
      const deadline = Date.now() + patienceMs;
      signal(new Set([...groups, ...alive()]), name);
      for (let left = alive(); left.length > 0 && Date.now() < deadline; left = alive()) {
        if (name === "SIGKILL") signal(left, name);
        await sleep(5);
      }
    }
    await Promise.all(targets.map(([, { ended }]) => ended));
    for (const [key] of targets) this.#spawned.delete(key);
  }

  #markerOf(id: number): string {
    return `${this.#marker}/${id}/`;
  }
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

function signal(pids: Iterable<number>, name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended already.
    }
  }
}
