import { messageOf } from "../../../lib/text.ts";
import { Kubectl } from "../../cluster/kubectl.ts";
import { CannotTell } from "../check.ts";

const timeout = 60_000;

/** The API server, through the user's kubectl. */
export class Api {
  readonly #kubectl: Kubectl;
  readonly signal: AbortSignal;

  constructor(context: string | undefined, signal: AbortSignal) {
    this.#kubectl = new Kubectl({ context });
    this.signal = signal;
  }

  text(args: string[], input?: string): Promise<string> {
    return this.#kubectl.call(args, { input, timeout, cancelSignal: this.signal }).catch((error) => {
      const isRefusal = /is forbidden: User .* cannot/.test(messageOf(error));
      throw isRefusal ? new CannotTell(messageOf(error), "Ask again as a user who has that right.") : error;
    });
  }

  async raw<T>(path: string): Promise<T> {
    return JSON.parse(await this.text(["get", `--raw=${path}`]));
  }

  async list<T>(kind: string, ...flags: string[]): Promise<T[]> {
    return JSON.parse(await this.text(["get", kind, "--output=json", ...flags])).items;
  }

  async find<T>(kind: string, name: string, namespace?: string): Promise<T | undefined> {
    const flags = ["--output=json", "--ignore-not-found", ...(namespace ? [`--namespace=${namespace}`] : [])];
    const found = await this.text(["get", ...flags, "--", kind, name]);
    return found ? JSON.parse(found) : undefined;
  }

  async create(items: object[], ...flags: string[]): Promise<void> {
    await this.text(["create", "--filename=-", ...flags], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  }

  /** Also works after Ctrl-C. */
  async removeNamespace(name: string, { wait }: { wait: boolean }): Promise<void> {
    await this.#kubectl.call(["delete", "namespace", name, "--ignore-not-found", `--wait=${wait}`], { timeout });
  }
}
