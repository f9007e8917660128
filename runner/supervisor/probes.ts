import { mkdirSync, rmSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { readBounded } from "./files.ts";
import { probeFolders } from "./probe-folder.ts";

const maxProbes = 256;
const maxAnswerLength = 64 * 1024;
const maxRecordBytes = 8 * 1024 * 1024;
const maxRecords = 1000;

/** Passes questions to the probes in a service's processes, and hands over what they recorded. */
export class Probes {
  readonly #sockets: string;
  readonly #records: string;

  constructor(filesDir: string) {
    this.#sockets = join(filesDir, probeFolders.sockets);
    this.#records = join(filesDir, probeFolders.records);
    this.clear();
  }

  /** An answer from each live probe, or null from one that gave none in time. */
  async ask(question: string, waitMs: number): Promise<(string | null)[]> {
    const names = (await namesIn(this.#sockets)).slice(0, maxProbes);
    const answers = await Promise.all(names.map((name) => askOne(join(this.#sockets, name), question, waitMs)));
    return answers.filter((answer) => answer !== undefined);
  }

  /** Each record is handed over once. One that is too large is null, and those that do not fit wait their turn. */
  async takeRecords(): Promise<(string | null)[]> {
    const records: (string | null)[] = [];
    let size = 0;
    for (const name of (await namesIn(this.#records)).slice(0, maxRecords)) {
      if (size > maxRecordBytes) break;
      const path = join(this.#records, name);
      const record = await readBounded(path, [this.#records], maxRecordBytes);
      await discard(path);
      size += record?.length ?? 0;
      records.push(record?.toString() ?? null);
    }
    return records;
  }

  clear(): void {
    for (const folder of [this.#sockets, this.#records]) {
      try {
        rmSync(folder, { recursive: true, force: true });
        mkdirSync(folder);
      } catch {
        // The app has spoiled the folder. It goes unmeasured, which is no reason to fail a reset.
      }
    }
  }
}

/** A name with a dot in front is still being written. What is listed gets removed, so a link has no names. */
async function namesIn(folder: string): Promise<string[]> {
  if (!(await lstat(folder).catch(() => undefined))?.isDirectory()) return [];
  return (await readdir(folder).catch(() => [])).filter((name) => !name.startsWith(".")).sort();
}

const discard = (path: string) => rm(path, { recursive: true, force: true }).catch(() => {});

/** Undefined when the probe's process has ended. */
async function askOne(path: string, question: string, waitMs: number): Promise<string | null | undefined> {
  const signal = AbortSignal.timeout(waitMs);
  const socket = connect({ path, signal }).setEncoding("utf8");
  socket.write(question);
  let answer = "";
  try {
    for await (const text of socket) {
      answer += text;
      if (answer.length > maxAnswerLength) return null;
    }
    return answer;
  } catch {
    if (signal.aborted) return null;
    await discard(path);
    return undefined;
  }
}
