import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { z } from "zod";
import type { ControlClient } from "../net/control-client.ts";
import {
  type ContainerSetup,
  type Exit,
  eventSchema,
  exitSchema,
  type Folders,
  foldersSchema,
  type LaidFile,
  type SpawnRequest,
} from "./protocol.ts";

const done = z.object({});
const texts = z.array(z.string().nullable());
const longestPollMs = 20_000;
/** As base64, this still fits in a reply. */
export const maxFileBytes = 20 * 1024 * 1024;

export interface Output {
  time: number;
  stream: "stdout" | "stderr";
  text: string;
}

export interface CommandResult {
  /** Absent when the command had to be ended at its deadline. */
  exit?: Exit;
  output: Output[];
}

export class SupervisorClient {
  readonly #control: ControlClient;

  constructor(control: ControlClient) {
    this.#control = control;
  }

  folders(): Promise<Folders> {
    return this.#control.call("GET", "/folders", foldersSchema);
  }

  async uploadSource(tarball: Readable): Promise<void> {
    await this.#control.send("PUT", "/source", done, tarball);
  }

  async uploadFile(name: string, content: string | Buffer | Readable): Promise<void> {
    await this.#control.send("PUT", `/files/${name}`, done, content);
  }

  /** One of the files beside those that were uploaded. It may be of any length. */
  downloadFile(name: string): Promise<Readable> {
    return this.#control.stream(`/files/${name}`);
  }

  /** The numbers behind `USER` or `USER:GROUP` in the service's image. */
  lookUpUser(user: string): Promise<{ uid: number; gid: number } | null> {
    const ids = z.object({ uid: z.int32().min(0), gid: z.int32().min(0) });
    return this.#control.call("GET", `/users/${encodeURIComponent(user)}`, ids.nullable());
  }

  /** The mounts are filled from the source that was uploaded. */
  async enterImage(setup: ContainerSetup): Promise<void> {
    await this.#control.call("POST", "/container", done, setup);
  }

  /** Writes and removes files of the app. A restore undoes it. */
  async layFiles(files: LaidFile[]): Promise<void> {
    await this.#control.call("POST", "/lay", done, files);
  }

  /** Nothing unless it is a regular file within the service's folders, and small enough. */
  async readFile(path: string, maxBytes = maxFileBytes): Promise<string | undefined> {
    const base64 = await this.#control.call("POST", "/read", z.string().nullable(), { path, maxBytes });
    return base64 === null ? undefined : Buffer.from(base64, "base64").toString();
  }

  /** The paths of the app's files of this name, outside its dependencies. */
  findFiles(name: string): Promise<string[]> {
    return this.#control.call("POST", "/find", z.array(z.string().max(4096)).max(100), { name });
  }

  /** An answer from the probe in each live process, or null from one that gave none in time. */
  askProbes(question: string, waitMs: number): Promise<(string | null)[]> {
    return this.#control.call("POST", "/probes/ask", texts, { question, waitMs });
  }

  /** What probes recorded since the last call or restore. A record that could not be read is null. */
  takeProbeRecords(): Promise<(string | null)[]> {
    return this.#control.call("POST", "/probes/records", texts);
  }

  async spawn(request: SpawnRequest): Promise<RemoteProcess> {
    return new RemoteProcess(this.#control, await this.#control.call("POST", "/processes", z.int(), request));
  }

  async run(request: SpawnRequest, timeoutMs: number): Promise<CommandResult> {
    const process = await this.spawn({ ...request, stdin: request.stdin ?? "" });
    const exit = await process.waitForExit(timeoutMs);
    if (!exit) await process.kill();
    return { exit, output: await process.readOutput() };
  }

  async killAll(graceMs: number): Promise<void> {
    await this.#control.call("POST", "/kill", done, { graceMs });
  }

  /** From now on this port of the service's localhost leads to `target`. */
  async forward(port: number, target: { host: string; port: number }): Promise<void> {
    await this.#control.call("POST", "/forwards", done, { port, target });
  }

  /** Until `killAll`, a server that listens only on loopback can be reached at this address too. */
  async expose(host: string, port: number): Promise<void> {
    await this.#control.call("POST", "/expose", done, { host, port });
  }

  hasProcesses(): Promise<boolean> {
    return this.#control.call("GET", "/alive", z.boolean());
  }

  listeningPorts(): Promise<number[]> {
    return this.#control.call("GET", "/ports", z.array(z.int().min(1).max(65_535)));
  }

  /** Returns how many files were new or changed since the last snapshot or restore. */
  snapshot(name: string): Promise<number> {
    return this.#control.call("PUT", `/snapshots/${name}`, z.int());
  }

  async restore(name: string): Promise<void> {
    await this.#control.call("POST", `/snapshots/${name}/restore`, done);
  }

  /** The names of the folders in which the service may keep data. */
  dataRoots(): Promise<string[]> {
    return this.#control.call("GET", "/roots", z.array(z.string().max(300)).max(200));
  }

  /** An archive of the files that are new or changed since a snapshot. Nothing when it is too large. */
  async dataSince(snapshot: string, root: string): Promise<Buffer | undefined> {
    const path = `/snapshots/${snapshot}/since?root=${encodeURIComponent(root)}&maxBytes=${maxFileBytes}`;
    const base64 = await this.#control.call("GET", path, z.string().nullable());
    return base64 === null ? undefined : Buffer.from(base64, "base64");
  }

  async layData(root: string, archive: Buffer): Promise<void> {
    await this.#control.send("PUT", `/data?root=${encodeURIComponent(root)}`, done, archive);
  }

  /** A connection to a port on the service's own loopback, or nothing when it is closed. */
  tunnel(port: number): Promise<Socket | undefined> {
    return this.#control.tunnel(`localhost:${port}`);
  }

  close(): Promise<void> {
    return this.#control.close();
  }
}

export class RemoteProcess {
  readonly #control: ControlClient;
  readonly #id: number;
  #seq = 0;
  #read = 0;

  constructor(control: ControlClient, id: number) {
    this.#control = control;
    this.#id = id;
  }

  async waitForExit(timeoutMs: number): Promise<Exit | undefined> {
    const deadline = Date.now() + timeoutMs;
    do {
      const waitMs = Math.max(0, Math.min(longestPollMs, deadline - Date.now()));
      const exit = await this.#control.call(
        "GET",
        `/processes/${this.#id}/exit?waitMs=${waitMs}`,
        exitSchema.nullable(),
      );
      if (exit) return exit;
    } while (Date.now() < deadline);
    return undefined;
  }

  /** As `waitForExit`, but it also ends once `port` is open. */
  async waitForPort(port: number, waitMs: number): Promise<Exit | undefined> {
    const path = `/processes/${this.#id}/port/${port}?waitMs=${waitMs}`;
    return (await this.#control.call("GET", path, exitSchema.nullable())) ?? undefined;
  }

  /** What it printed since the last call. Where the supervisor had to drop some, a line says so. */
  async readOutput(): Promise<Output[]> {
    const events = await this.#control.call(
      "GET",
      `/processes/${this.#id}/events?since=${this.#seq}`,
      z.array(eventSchema),
    );
    return events.flatMap((event) => {
      this.#seq = event.seq;
      if (event.type !== "output") return [];
      const { time, stream, text, offset } = event;
      const dropped = offset - this.#read;
      this.#read = offset + text.length;
      return [{ time, stream, text: dropped > 0 ? `\n[${dropped} characters of output dropped]\n${text}` : text }];
    });
  }

  async kill(): Promise<void> {
    await this.#control.call("POST", "/kill", done, { id: this.#id, graceMs: 0 });
  }
}

export function textOf(output: Output[], stream?: Output["stream"]): string {
  return output.map((piece) => (stream === undefined || piece.stream === stream ? piece.text : "")).join("");
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
