import { resolveCommit } from "../bare-repository.ts";
import { described } from "../described.ts";
import { notFound, type Reply, unknownCommit, validationFailed } from "../exchange.ts";
import { paginate } from "../pagination.ts";
import { statusJson } from "../representations.ts";
import type { CheckRun } from "../site.ts";
import { byId, type Call, checkLength, created, type Operations, ok, repositoryOf } from "./call.ts";

const maxStatusDescriptionLength = 140;
const maxStatusesPerContext = 1000;
const maxSummaryBytes = 65_535;

const checkRunJson = ({ id, name, sha, status, conclusion, title, summary, annotations, ...rest }: CheckRun) =>
  described("check-run", {
    ...{ id, name, status, conclusion, head_sha: sha, external_id: rest.externalId, details_url: rest.detailsUrl },
    output: { title, summary, annotations_count: annotations.length },
  });

export const checks: Operations = {
  "repos/create-commit-status": ["statuses:write", createStatus],
  "repos/list-commit-statuses-for-ref": [
    "statuses:read",
    async (call) => {
      const [repository, sha] = [repositoryOf(call), await commitOf(call)];
      const newestFirst = repository.statuses.filter((status) => status.sha === sha).reverse();
      return paginate(call.request, call.site.apiUrl, newestFirst, (status) =>
        statusJson(call.site, repository, status),
      );
    },
  ],
  "checks/create": [
    "checks:write",
    async (call) => {
      const { name, head_sha: sha } = call.body;
      await assertCommit(call, sha);
      const blank = {
        id: call.site.nextId(),
        name,
        sha,
        status: "queued",
        conclusion: null,
        externalId: "",
        annotations: [],
        actions: [],
      };
      const check = written(blank, call);
      repositoryOf(call).checkRuns.push(check);
      return created(checkRunJson(check));
    },
  ],
  "checks/update": [
    "checks:write",
    (call) => ok(checkRunJson(written(byId(repositoryOf(call).checkRuns, call.pathValues.check_run_id), call))),
  ],
  "checks/list-for-ref": [
    "checks:read",
    async (call) => {
      const [sha, name] = [await commitOf(call), call.request.query.get("check_name")];
      const all = repositoryOf(call).checkRuns.filter((each) => each.sha === sha && (name ?? each.name) === each.name);
      const latest = all.filter((each) => each === all.findLast((other) => other.name === each.name));
      return ok({ total_count: latest.length, check_runs: latest.map(checkRunJson) });
    },
  ],
};

function written(check: CheckRun, { body, request }: Call): CheckRun {
  const { title, summary = "", annotations = [] } = body.output ?? {};
  if (Buffer.byteLength(summary) > maxSummaryBytes)
    throw validationFailed("CheckRun", "summary", "summary is too long");
  for (const annotation of annotations) checkLength("CheckRun", "title", annotation.title ?? "", 255);
  const status = body.conclusion ? "completed" : (body.status ?? check.status);
  if (check.status === "completed" && status !== "completed")
    request.recordViolation("a completed check run stays completed");
  return Object.assign(check, {
    ...{ status, title, summary, conclusion: body.conclusion ?? check.conclusion, detailsUrl: body.details_url },
    externalId: body.external_id ?? check.externalId,
    annotations: [...check.annotations, ...annotations],
    actions: body.actions ?? check.actions,
  });
}

async function commitOf(call: Call): Promise<string> {
  const sha = await resolveCommit(repositoryOf(call).gitDir, call.pathValues.ref ?? "");
  if (!sha) throw notFound("no such ref");
  return sha;
}

/** Only a full SHA will do: it alone resolves to itself. */
async function assertCommit(call: Call, sha: string): Promise<void> {
  const { statuses, gitDir } = repositoryOf(call);
  if (!statuses.some((status) => status.sha === sha) && (await resolveCommit(gitDir, sha)) !== sha)
    throw unknownCommit(sha);
}

async function createStatus(call: Call): Promise<Reply> {
  const repository = repositoryOf(call);
  const { sha = "" } = call.pathValues;
  const { state, context = "default", description = null, target_url: targetUrl = null } = call.body;
  await assertCommit(call, sha);
  checkLength("Status", "description", description ?? "", maxStatusDescriptionLength);
  const earlier = repository.statuses.filter(
    (status) => status.sha === sha && status.context.toLowerCase() === context.toLowerCase(),
  );
  if (earlier.length >= maxStatusesPerContext) {
    throw validationFailed("Status", "context", "This SHA and context has reached the maximum number of statuses.");
  }
  const status = call.site.addStatus(repository, { sha, state, context, description, targetUrl });
  return created(statusJson(call.site, repository, status));
}
