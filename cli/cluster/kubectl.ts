import { execa } from "execa";
import which from "which";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { RunError } from "../../crds/verdict.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { lastLines } from "../../runner/checks/normalise.ts";

export interface ClusterOptions {
  namespace?: string;
  context?: string;
}

export interface PortForward {
  port: number;
  isOpen(): boolean;
  close(): void;
}

interface Limits {
  timeout: number;
  cancelSignal?: AbortSignal;
}

const resource = "pullrequestruns.trialrun.dev";

/** The user's own kubectl, with their login and its plugins. */
export class Kubectl {
  readonly #flags: string[];

  constructor({ namespace, context }: ClusterOptions) {
    if (!which.sync("kubectl", { nothrow: true }))
      throw new RunError("BadUsage", "This command needs kubectl on PATH.");
    this.#flags = [...(context ? [`--context=${context}`] : []), ...(namespace ? [`--namespace=${namespace}`] : [])];
  }

  async getRun(name: string): Promise<PullRequestRun> {
    return JSON.parse(await this.#run(["get", "--output=json", "--", resource, name.replace(/^prr\//, "")]));
  }

  async getWatched(name: string): Promise<WatchedRepository> {
    const kind = "watchedrepositories.trialrun.dev";
    return JSON.parse(await this.#run(["get", "--output=json", "--", kind, name.replace(/^wrepo\//, "")]));
  }

  async createRun(manifest: object): Promise<PullRequestRun> {
    return JSON.parse(await this.#run(["create", "--output=json", "--filename=-"], JSON.stringify(manifest)));
  }

  async deleteRun(name: string): Promise<void> {
    await this.#run(["delete", "--wait=false", "--ignore-not-found", "--", resource, name]);
  }

  async forward(namespace: string, service: string, port: string): Promise<PortForward> {
    const args = [
      ...this.#flags,
      "port-forward",
      `--namespace=${namespace}`,
      "--address=127.0.0.1",
      `service/${service}`,
      `:${port}`,
    ];
    const forwarder = execa("kubectl", args, { reject: false, stdin: "ignore", buffer: { stdout: false } });
    let isOpen = true;
    return new Promise((resolve, reject) => {
      forwarder.stdout.on("data", (chunk) => {
        const local = /Forwarding from 127\.0\.0\.1:(\d+)/.exec(String(chunk))?.[1];
        if (local) resolve({ port: Number(local), isOpen: () => isOpen, close: () => void forwarder.kill() });
      });
      void forwarder.then(({ stderr }) => {
        isOpen = false;
        const cure = "It takes the right to port-forward there, or the Helm value evidence.publicUrl.";
        reject(
          new RunError("BadUsage", `The operator in ${namespace} cannot be reached. ${cure}\n${lastLines(stderr, 3)}`),
        );
      });
    });
  }

  /** Any other command, which is given up after a while. */
  call(args: string[], { input, ...limits }: Limits & { input?: string }): Promise<string> {
    return this.#run(args, input, limits);
  }

  async #run(args: string[], input = "", limits?: Limits): Promise<string> {
    const options = { input, reject: false, ...limits };
    const { failed, timedOut, stdout, stderr } = await execa("kubectl", [...this.#flags, ...args], options);
    if (timedOut) throw new RunError("BadUsage", "kubectl got no answer in time.");
    if (failed) throw new RunError("BadUsage", `kubectl failed: ${lastLines(stderr, 3)}`);
    return stdout;
  }
}
