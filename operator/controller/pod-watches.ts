import type { Deps } from "../deps.ts";
import { hasCode } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import { watch } from "../kube/watch.ts";

/** A watch for each live sandbox, since the operator may not read pods across the cluster. */
export class PodWatches {
  readonly #deps: Pick<Deps, "kube" | "log">;
  readonly #onChange: (runKey: string) => void;
  readonly #byRun = new Map<string, { namespaces: string[]; controller: AbortController }>();

  constructor(deps: Pick<Deps, "kube" | "log">, onChange: (runKey: string) => void) {
    this.#deps = deps;
    this.#onChange = onChange;
  }

  /** Without namespaces, the run's watches end. */
  follow(runKey: string, namespaces: string[]): void {
    const current = this.#byRun.get(runKey);
    if (current?.namespaces.join() === namespaces.join()) return;
    current?.controller.abort();
    this.#byRun.delete(runKey);
    if (namespaces.length === 0) return;

    const controller = new AbortController();
    this.#byRun.set(runKey, { namespaces, controller });
    for (const namespace of namespaces)
      void watch(this.#deps.kube, {
        path: collectionPath("Pod", namespace),
        signal: controller.signal,
        onObject: () => this.#onChange(runKey),
        onGone: () => this.#onChange(runKey),
        onError: (error) => {
          // Forbidden is what a namespace looks like just before our role binding exists, and just after it has gone.
          if (!hasCode(error, 403)) this.#deps.log.warn({ run: runKey, err: error }, "The watch on pods failed");
        },
      });
  }

  stop(): void {
    for (const runKey of this.#byRun.keys()) this.follow(runKey, []);
  }
}
