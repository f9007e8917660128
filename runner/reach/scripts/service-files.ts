import { get } from "node:http";
import type { Socket } from "node:net";
import { posix } from "node:path";
import type { ServiceSpec } from "../../project/services.ts";
import type { SupervisorClient } from "../../supervisor/client.ts";
import type { Folders } from "../../supervisor/protocol.ts";
import { orNothing } from "../untrusted.ts";
import { mostAlike } from "./repository.ts";

export interface MeasuredService {
  supervisor: SupervisorClient;
  spec: ServiceSpec;
  /** With these two, a source map that a dev server keeps in memory can be asked for. */
  publicPort?: number;
  connect?(): Promise<Socket | undefined>;
}

const maxDownloadBytes = 20 * 1024 * 1024;
const downloadMs = 3000;

/** What a service has on disk or serves. Whatever cannot be had is simply absent. */
export class ServiceFiles {
  readonly service: MeasuredService;
  #folders: Folders | undefined;

  constructor(service: MeasuredService) {
    this.service = service;
  }

  async folders(): Promise<Folders | undefined> {
    this.#folders ??= await orNothing(this.service.supervisor.folders());
    return this.#folders;
  }

  read(path: string): Promise<string | undefined> {
    return orNothing(this.service.supervisor.readFile(path));
  }

  /** The files that a URL's path may be served from, the likeliest only. */
  async servedAs(urlPath: string): Promise<string[]> {
    return mostAlike((await orNothing(this.service.supervisor.findFiles(posix.basename(urlPath)))) ?? [], urlPath);
  }

  async download(url: URL): Promise<string | undefined> {
    if (Number(url.port || 80) !== this.service.publicPort || url.protocol !== "http:") return undefined;
    const socket = await orNothing(this.service.connect?.() ?? Promise.resolve(undefined));
    return socket && orNothing(bodyOf(url, socket), downloadMs).finally(() => socket.destroy());
  }
}

function bodyOf(url: URL, socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    get(url, { createConnection: () => socket }, (response) => {
      if (response.statusCode !== 200) return reject(new Error(`status ${response.statusCode}`));
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => (socket.bytesRead > maxDownloadBytes ? socket.destroy() : chunks.push(chunk)));
      response.on("error", reject).on("end", () => resolve(Buffer.concat(chunks).toString()));
    }).on("error", reject);
  });
}

/** The path in a URL, or a path as it is. Either may have a query, as dev servers add. */
export function pathOf(name: string): string {
  const path = name.replace(/^[a-z][\w+.-]*:\/\/[^/]*/i, "").replace(/\?.*/s, "");
  try {
    return path === name ? path : decodeURIComponent(path);
  } catch {
    return path;
  }
}

export const isWebUrl = (name: string): boolean => /^https?:\/\//.test(name) && URL.canParse(name);
