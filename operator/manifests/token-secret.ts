import type { V1EnvVar, V1Secret } from "@kubernetes/client-node";
import { podEnv } from "../../crds/sandbox-pods.ts";
import type { Role } from "../signer.ts";
import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

const secretName = "run-api-tokens";

/** The only secrets in a sandbox. They open this attempt's run API, and nothing once it has ended. */
export function tokenSecret(sandbox: Sandbox, tokens: Record<Role, string>): Manifest & V1Secret {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: metadataFor(sandbox, secretName),
    immutable: true,
    stringData: tokens,
  };
}

export const tokenVariable = (role: Role): V1EnvVar => ({
  name: podEnv.runApiToken,
  valueFrom: { secretKeyRef: { name: secretName, key: role } },
});
