import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../lib/text.ts";
import { CannotTell, type Outcome, warning } from "../check.ts";
import type { Api } from "./api.ts";

/** Not the operator's labels, or it would sweep the namespace away as an orphan. */
const labels = {
  "app.kubernetes.io/managed-by": "trialrun-doctor",
  "pod-security.kubernetes.io/enforce": "restricted",
  "pod-security.kubernetes.io/enforce-version": "latest",
};

export const scratchAccount = "probe";

/** A temporary namespace, made when it is first needed. */
export class Scratch {
  readonly #api: Api;
  readonly #name = `trialrun-doctor-${randomBytes(5).toString("hex")}`;
  #made: Promise<string> | undefined;
  #wasRefused = false;

  constructor(api: Api) {
    this.#api = api;
  }

  namespace(): Promise<string> {
    this.#made ??= this.#make();
    return this.#made;
  }

  /** Says so when it may still be there. */
  async remove(): Promise<Outcome | undefined> {
    if (!this.#made || this.#wasRefused) return undefined;
    const isStopped = this.#api.signal.aborted;
    // A request that Ctrl-C cut off may still be on its way.
    if (isStopped) await this.#made.catch(() => sleep(1000));
    return this.#api.removeNamespace(this.#name, { wait: !isStopped }).then(
      () => undefined,
      (error) =>
        warning(`${this.#name} may still be there: ${messageOf(error)}`, `Run: kubectl delete namespace ${this.#name}`),
    );
  }

  async #make(): Promise<string> {
    const namespace = this.#name;
    await this.#api
      .create([{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } }])
      .catch((error) => {
        this.#wasRefused = error instanceof CannotTell;
        throw error;
      });
    // The default account appears only after a moment.
    await this.#api.create([
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: scratchAccount, namespace } },
    ]);
    return namespace;
  }
}
