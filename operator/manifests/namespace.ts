import { type Manifest, metadataFor, runAnnotation, type Sandbox } from "./sandbox.ts";

export function sandboxNamespace(sandbox: Sandbox): Manifest {
  const { name, labels } = metadataFor(sandbox, sandbox.namespace, {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/enforce-version": "latest",
  });
  return {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels, annotations: { [runAnnotation]: sandbox.run.key } },
  };
}
