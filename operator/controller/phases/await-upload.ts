import { provisioning } from "../outcome.ts";
import type { Phase } from "../pass.ts";

export const awaitUpload: Phase = async ({ run: { spec }, id, files, sandbox, deps }) => {
  if (!spec.upload || (await deps.store.upload(id.uid, spec.upload).exists())) return undefined;
  await files.create();
  await files.wantedUpload.write({ run: sandbox.run.key, trees: spec.upload });
  return provisioning("Waiting for the upload.");
};
