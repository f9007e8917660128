import type { V1Pod } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { keyOf } from "../kube/runs.ts";
import { namespaceName, type Sandbox } from "../manifests/sandbox.ts";
import { allowsRoot } from "../policy.ts";
import { type AttemptId, attemptIdOf } from "../run/attempt-id.ts";
import type { AttemptFiles } from "../store/attempt-files.ts";
import type { Admission } from "./admission.ts";
import type { Outcome } from "./outcome.ts";

/** One pass over the attempt that a run's status names. */
export interface Pass {
  run: PullRequestRun;
  id: AttemptId;
  files: AttemptFiles;
  sandbox: Sandbox;
  deps: Deps;
  admission: Pick<Admission, "standingOf">;
  /** The pods that this attempt has created, by name. Empty until `observePods`; a lost pod is undefined. */
  pods: Map<string, V1Pod | undefined>;
}

export type Phase = (pass: Pass) => Outcome | undefined | Promise<Outcome | undefined>;

export function beginPass(run: PullRequestRun, deps: Deps, admission: Pass["admission"]): Pass {
  const id = attemptIdOf(run);
  const sandbox = {
    namespace: namespaceName(run, id.attempt),
    run: { uid: id.uid, key: keyOf(run) },
    settings: deps.settings,
    allowsRoot: allowsRoot(deps.settings.policy, run.metadata.namespace, run.spec.repository),
    operatorAddress: deps.operatorAddress,
  };
  return { run, id, files: deps.store.attempt(id), sandbox, deps, admission, pods: new Map() };
}
