import { get } from "node:http";
import type { SupervisorClient } from "../supervisor/client.ts";

/** How long the port that was asked for may come after another. Paid only at the first start. */
const patienceMs = 2000;
const answerMs = 5000;
const maxAsked = 8;
const firstEphemeralPort = 32_768;
/** Debuggers, live reloading and databases. */
const notTheApp = new Set([9229, 9230, 5858, 5678, 24_678, 35_729, 5432, 3306, 6379, 27_017]);

type Ports = Pick<SupervisorClient, "tunnel">;

/** Finds where a server that ignores PORT listens. */
export class PortFinder {
  readonly #supervisor: Ports;
  #port: number | undefined;
  /** The command that has been ready on the present port. */
  #settledFor: string | undefined;

  constructor(supervisor: Ports) {
    this.#supervisor = supervisor;
  }

  get port(): number | undefined {
    return this.#port;
  }

  /** The server leaves its port to the system, so it has another at each start. */
  get moves(): boolean {
    return this.#port !== undefined && this.#port >= firstEphemeralPort;
  }

  /** A port that the app may have written into its pages. */
  get fixedPort(): number | undefined {
    return this.moves ? undefined : this.#port;
  }

  /** From now on, a slow start of this command is waited for, whatever else it opens first. */
  settle(command: string): void {
    this.#settledFor = command;
  }

  /** For one start. Give it the open ports again and again: it says when it has settled on another one. */
  follower(command: string, asked: number, now = Date.now): (open: number[]) => Promise<boolean> {
    let since: number | undefined;
    return async (open) => {
      if (open.includes(this.#port ?? asked) || (command === this.#settledFor && !this.moves)) return false;
      const candidates = open.filter((port) => !notTheApp.has(port));
      since = candidates.length > 0 ? (since ?? now()) : undefined;
      if (since === undefined || (!this.moves && now() - since < patienceMs)) return false;
      this.#port = candidates.length === 1 ? candidates[0] : await this.#likeliest(candidates.slice(0, maxAsked));
      return true;
    };
  }

  /** One with a page comes before one with an API, and that before one which does not speak HTTP. */
  async #likeliest(ports: number[]): Promise<number | undefined> {
    const ranks = await Promise.all(ports.map((port) => this.#rank(port)));
    return ports[ranks.indexOf(Math.max(...ranks))];
  }

  async #rank(port: number): Promise<number> {
    const socket = await this.#supervisor.tunnel(port);
    if (!socket) return 0;
    const options = {
      createConnection: () => socket,
      headers: { accept: "text/html" },
      signal: AbortSignal.timeout(answerMs),
    };
    return new Promise<number>((resolve) => {
      get(`http://localhost:${port}/`, options, ({ statusCode = 500, headers }) => {
        const isPage = statusCode < 400 && headers["content-type"]?.includes("html");
        resolve(isPage ? 3 : statusCode === 426 ? 1 : 2);
      }).on("error", () => resolve(0));
    }).finally(() => socket.destroy());
  }
}
