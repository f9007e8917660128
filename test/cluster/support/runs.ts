import type { V1Pod } from "@kubernetes/client-node";
import type { Condition, PullRequestRun, RunStatus } from "../../../crds/pull-request-run.ts";
import { apply, kubectl } from "../harness/clients.ts";
import { waitUntil } from "../harness/wait.ts";
import { teamNamespace } from "./installation.ts";

const patienceSeconds = 600;

export const getJson = async <T>(...args: string[]): Promise<T> =>
  JSON.parse(await kubectl(["get", ...args, "-o", "json"]));

export const conditionIn = (status: RunStatus, type: Condition["type"]) =>
  status.conditions?.find((condition) => condition.type === type);

export const runManifest = (name: string, spec: object, namespace = teamNamespace) => ({
  apiVersion: "trialrun.dev/v1alpha1",
  kind: "PullRequestRun",
  metadata: { name, namespace },
  spec,
});

/** A PullRequestRun, seen only through kubectl. */
export class Run {
  readonly name: string;
  readonly namespace: string;

  private constructor(name: string, namespace: string) {
    this.name = name;
    this.namespace = namespace;
  }

  static async apply(name: string, spec: object, namespace = teamNamespace): Promise<Run> {
    await apply(runManifest(name, spec, namespace));
    return new Run(name, namespace);
  }

  /** One that something else makes. */
  static named(name: string): Run {
    return new Run(name, teamNamespace);
  }

  kubectl(verb: string, ...args: string[]): Promise<string> {
    return kubectl([verb, "-n", this.namespace, `prr/${this.name}`, ...args]);
  }

  get(): Promise<PullRequestRun> {
    return getJson("-n", this.namespace, `prr/${this.name}`);
  }

  /** `condition` is as for `kubectl wait --for`. */
  async waitFor(condition: string, seconds = patienceSeconds): Promise<RunStatus> {
    await this.kubectl("wait", `--for=${condition}`, `--timeout=${seconds}s`);
    return (await this.get()).status;
  }

  finished(seconds?: number): Promise<RunStatus> {
    return this.waitFor("condition=Finished", seconds);
  }

  async eventReasons(): Promise<string[]> {
    const selector = `--field-selector=involvedObject.uid=${(await this.get()).metadata.uid}`;
    const { items } = await getJson<{ items: { reason: string }[] }>("events", "-n", this.namespace, selector);
    return items.map(({ reason }) => reason);
  }

  /** Waits until both sides stand at `heldBuild`, and fails at once if the run ends instead. */
  async held(): Promise<HeldSandbox> {
    let sandbox: HeldSandbox | undefined;
    const bothSidesWait = async () => {
      const { verdict, message, namespace } = (await this.get()).status;
      if (verdict) throw new Error(`${this.name} ended before it was held: ${verdict}: ${message}`);
      sandbox = namespace ? await findHeldSandbox(namespace) : undefined;
      return sandbox !== undefined;
    };
    await waitUntil(`${this.name} is held`, bothSidesWait, patienceSeconds);
    return sandbox as HeldSandbox;
  }
}

/** As `spec.config`, this stops both sides in the middle of their build, for as long as a test needs. */
export const heldBuild = {
  services: { web: { build: "touch /tmp/held; until [ -e /tmp/released ]; do sleep 0.5; done" } },
};

export interface SandboxPod {
  name: string;
  uid: string;
  address: string;
  exec(...command: string[]): Promise<string>;
}

export interface HeldSandbox extends Record<"gateway" | "runner" | "head" | "base", SandboxPod> {
  namespace: string;
  release(): Promise<void>;
}

async function findHeldSandbox(namespace: string): Promise<HeldSandbox | undefined> {
  const { items } = await getJson<{ items: V1Pod[] }>("pods", "-n", namespace);
  const [gateway, runner, head, base] = ["gateway", "runner", "head-", "base-"].map((prefix) => {
    const { metadata, status } = items.find((pod) => pod.metadata?.name?.startsWith(prefix)) ?? {};
    if (status?.phase !== "Running" || metadata?.deletionTimestamp) return undefined;
    const { name = "", uid = "" } = metadata ?? {};
    const exec = (...command: string[]) => kubectl(["exec", "-n", namespace, name, "--", ...command]);
    return { name, uid, address: status.podIP ?? "", exec };
  });
  if (!gateway || !runner || !head || !base) return undefined;
  for (const side of [head, base]) if (!(await side.exec("ls", "/tmp")).split("\n").includes("held")) return undefined;
  const release = async () => {
    for (const side of [head, base]) await side.exec("touch", "/tmp/released");
  };
  return { namespace, gateway, runner, head, base, release };
}

export async function sandboxesOf({ metadata }: PullRequestRun): Promise<string[]> {
  const names = await kubectl(["get", "namespaces", "-l", `trialrun.dev/run-uid=${metadata.uid}`, "-o", "name"]);
  return names.split("\n").filter(Boolean);
}

/** Gives the run's namespaces that are left after a generous wait: none, if all is well. */
export async function sandboxesLeftBy(run: Run): Promise<string[]> {
  const object = await run.get();
  const allGone = async () => (await sandboxesOf(object)).length === 0;
  await waitUntil("the sandboxes are gone", allGone).catch(() => {});
  return sandboxesOf(object);
}
