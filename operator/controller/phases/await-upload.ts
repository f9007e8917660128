import { provisioning } from "../outcome.ts";
import type { Pass, Phase } from "../pass.ts";

async function missingUpload({ run: { spec }, id, deps }: Pass) {
  return spec.upload && !(await deps.store.upload(id.uid, spec.upload).exists()) ? spec.upload : undefined;
}

/** Before the queue, since the CLI sends all of it again every second until it is taken. */
export const inviteUpload: Phase = async (pass) => {
  const { files, sandbox } = pass;
  const trees = await missingUpload(pass);
  if (!trees || (await files.wantedUpload.exists())) return undefined;
  await files.create();
  await files.wantedUpload.write({ run: sandbox.run.key, trees });
  return undefined;
};

/** After the queue, where the run has a deadline. */
export const awaitUpload: Phase = async (pass) =>
  (await missingUpload(pass)) && provisioning("Waiting for the upload.");
