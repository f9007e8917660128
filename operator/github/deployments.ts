import type { Remote } from "./api.ts";

const task = "trialrun:preview";

/**
 * Leaves one deployment of the environment active, or none without `live`. Ours are known by their task, so that
 * one whose reply was lost is found too.
 */
export async function ensureDeployment(
  remote: Remote,
  environment: string,
  live?: { sha: string; url: string },
): Promise<void> {
  const { name, client } = remote;
  const { repos } = client.rest;
  const setState = async (deployment_id: number, state: "success" | "inactive", environment_url = "") => {
    const [last] = (await repos.listDeploymentStatuses({ ...name, deployment_id, per_page: 1 })).data;
    if (last?.state === state && (last.environment_url ?? "") === environment_url) return;
    await repos.createDeploymentStatus({ ...name, deployment_id, state, environment_url });
  };

  // Each new one retires the one before, so only the latest few can still be active.
  const { data: existing } = await repos.listDeployments({ ...name, task, environment, per_page: 3 });
  const current = existing.find(({ sha }) => sha === live?.sha);
  for (const { id } of existing) if (id !== current?.id) await setState(id, "inactive");
  if (!live) return;

  // By default GitHub would merge the default branch into the ref, and wait for every check to pass.
  const request = { ...name, ref: live.sha, task, environment, auto_merge: false, required_contexts: [] };
  const deployment =
    current ??
    (await repos.createDeployment({ ...request, transient_environment: true, production_environment: false })).data;
  if ("id" in deployment) await setState(deployment.id, "success", live.url);
}
