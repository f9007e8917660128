import { type Manifest, metadataFor, runAnnotation, type Sandbox } from "./sandbox.ts";

export function sandboxNamespace(sandbox: Sandbox, level = sandbox.allowsRoot ? "baseline" : "restricted"): Manifest {
  const { name, labels } = metadataFor(sandbox, sandbox.namespace, {
    "pod-security.kubernetes.io/enforce": level,
    "pod-security.kubernetes.io/enforce-version": "latest",
  });
  return {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels, annotations: { [runAnnotation]: sandbox.run.key } },
  };
}
