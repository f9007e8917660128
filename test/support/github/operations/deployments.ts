import { resolveCommit } from "../bare-repository.ts";
import { described } from "../described.ts";
import { errorReply, Refusal, unknownCommit } from "../exchange.ts";
import { paginate } from "../pagination.ts";
import type { Deployment } from "../site.ts";
import { byId, type Call, created, type Operations, repositoryOf } from "./call.ts";

const deploymentJson = ({ id, sha, task, environment }: Deployment) =>
  described("deployment", { id, sha, ref: sha, task, environment, payload: {} });
const statusJson = ({ state, url }: Deployment["statuses"][number]) =>
  described("deployment-status", { state, ...(url && { environment_url: url }) });
const deploymentOf = (call: Call) => byId(repositoryOf(call).deployments, call.pathValues.deployment_id);

export const deployments: Operations = {
  "repos/list-deployments": [
    "deployments:read",
    (call) => {
      const { query } = call.request;
      const fits = (each: Deployment) =>
        (["task", "environment"] as const).every((key) => (query.get(key) ?? each[key]) === each[key]);
      return paginate(
        call.request,
        call.site.apiUrl,
        repositoryOf(call).deployments.filter(fits).reverse(),
        deploymentJson,
      );
    },
  ],
  "repos/create-deployment": [
    "deployments:write",
    async (call) => {
      const { ref, task = "deploy", environment = "production", auto_merge, required_contexts } = call.body;
      if (auto_merge !== false) call.request.recordViolation("this would merge the default branch into the ref");
      if (required_contexts?.length !== 0) throw new Refusal("checks must pass first", errorReply(409, "Conflict"));
      const sha = await resolveCommit(repositoryOf(call).gitDir, ref);
      if (!sha) throw unknownCommit(ref);
      const deployment = { id: call.site.nextId(), sha, task, environment, statuses: [] };
      repositoryOf(call).deployments.push(deployment);
      return created(deploymentJson(deployment));
    },
  ],
  "repos/list-deployment-statuses": [
    "deployments:read",
    (call) => paginate(call.request, call.site.apiUrl, deploymentOf(call).statuses.toReversed(), statusJson),
  ],
  "repos/create-deployment-status": [
    "deployments:write",
    (call) => {
      const status = { state: call.body.state, url: call.body.environment_url };
      deploymentOf(call).statuses.push(status);
      return created(statusJson(status));
    },
  ],
};
