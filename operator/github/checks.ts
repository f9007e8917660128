import { shorten } from "../../lib/text.ts";
import type { Remote } from "./api.ts";

const maxDescriptionLength = 140;
const maxTitleLength = 255;
const maxAnnotations = 50;
export const rerunAction = "rerun";

/** Each state of a check run, and the commit status that stands for it under a token. */
const commitStates = {
  queued: "pending",
  in_progress: "pending",
  success: "success",
  skipped: "success",
  neutral: "success",
  failure: "failure",
  action_required: "error",
  timed_out: "error",
  cancelled: "error",
} as const;

export interface Annotation {
  path: string;
  line: number;
  title: string;
  message: string;
}

export interface Check {
  sha: string;
  name: string;
  /** Names the attempt. Absent when there is no run, and so nothing to run again. */
  externalId?: string;
  state: keyof typeof commitStates;
  /** Plain text. */
  title: string;
  /** Markdown. */
  summary: string;
  detailsUrl?: string;
  annotations?: Annotation[];
}

/** A check run for an App, and a commit status for a token. Safe to repeat. */
export async function ensureCheck(remote: Remote, check: Check): Promise<void> {
  const { appId } = await remote.identity();
  await (appId === undefined ? ensureStatus(remote, check) : ensureCheckRun(remote, appId, check));
}

/** Whether the commit's latest check of this name is still open, if it has one. */
export async function checkProgress(
  remote: Remote,
  check: Pick<Check, "sha" | "name">,
): Promise<"open" | "done" | undefined> {
  const { appId } = await remote.identity();
  const state =
    appId === undefined ? (await latestStatus(remote, check))?.state : (await latestRun(remote, appId, check))?.status;
  if (!state) return undefined;
  return ["pending", "queued", "in_progress"].includes(state) ? "open" : "done";
}

async function latestStatus({ client, name }: Remote, check: Pick<Check, "sha" | "name">) {
  const { data } = await client.rest.repos.listCommitStatusesForRef({ ...name, ref: check.sha, per_page: 100 });
  return data.find(({ context }) => context === check.name);
}

async function ensureStatus(remote: Remote, check: Check): Promise<void> {
  const wanted = {
    state: commitStates[check.state],
    // GitHub refuses characters beyond the basic plane here.
    description: shorten(check.title.replace(/[\u{10000}-\u{10FFFF}]/gu, "\uFFFD"), maxDescriptionLength),
    target_url: check.detailsUrl ?? null,
  };
  const last = await latestStatus(remote, check);
  if (last?.state === wanted.state && last.description === wanted.description && last.target_url === wanted.target_url)
    return;
  await remote.client.rest.repos.createCommitStatus({ ...remote.name, sha: check.sha, context: check.name, ...wanted });
}

async function latestRun({ client, name }: Remote, appId: number, check: Pick<Check, "sha" | "name">) {
  const { data } = await client.rest.checks.listForRef({
    ...name,
    ref: check.sha,
    check_name: check.name,
    app_id: appId,
  });
  return data.check_runs.toSorted((a, b) => b.id - a.id)[0];
}

async function ensureCheckRun(remote: Remote, appId: number, check: Check): Promise<void> {
  const { state, externalId = "", summary } = check;
  const title = shorten(check.title, maxTitleLength);
  const isOpen = state === "queued" || state === "in_progress";
  const last = await latestRun(remote, appId, check);
  // A check run that has completed cannot be opened again, so each further attempt gets a new one.
  const own = last?.status !== "completed" || (!isOpen && last.external_id === externalId) ? last : undefined;
  const isSame = own?.output.title === title && own.output.summary === summary && own.external_id === externalId;
  if (isSame && (own.conclusion ?? own.status) === state) return;

  // An update adds its annotations to those that are there.
  const annotations = own?.output.annotations_count ? [] : (check.annotations ?? []).slice(0, maxAnnotations);
  const fields = {
    ...remote.name,
    external_id: externalId,
    details_url: check.detailsUrl,
    ...(isOpen ? { status: state } : { status: "completed" as const, conclusion: state }),
    output: {
      title,
      summary,
      annotations: annotations.map(({ path, line, title, message }) => ({
        path,
        start_line: line,
        end_line: line,
        annotation_level: state === "failure" ? ("failure" as const) : ("warning" as const),
        title: shorten(title, maxTitleLength),
        message,
      })),
    },
    actions:
      isOpen || !externalId
        ? []
        : [{ label: "Run again", description: "Try this commit once more", identifier: rerunAction }],
  };
  const { checks } = remote.client.rest;
  await (own
    ? checks.update({ ...fields, check_run_id: own.id })
    : checks.create({ ...fields, name: check.name, head_sha: check.sha }));
}
