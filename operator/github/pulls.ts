import type { RestEndpointMethodTypes } from "@octokit/rest";
import { truncate } from "../../lib/text.ts";
import type { Remote } from "./api.ts";
import { ifNotFound } from "./errors.ts";

/** Where GitHub's list of files ends. */
export const maxListedFiles = 3000;

const maxDescriptionLength = 8000;

export interface Pin {
  sha: string;
  label?: string;
}

export interface Pull {
  number: number;
  head: Pin;
  base: Pin & { label: string };
  isFork: boolean;
  isOpen: boolean;
  isMerged: boolean;
  isDraft: boolean;
  author: string;
  /** Its title, and its text below that. */
  description: string;
  labels: string[];
  updatedAt: string;
}

export interface ChangedFile {
  path: string;
  formerPath?: string;
  /** Absent for a file that is binary or huge. */
  patch?: string;
}

type Pulls = RestEndpointMethodTypes["pulls"];

function pullOf(pull: Pulls["get"]["response"]["data"] | Pulls["list"]["response"]["data"][number]): Pull {
  const { number, head, base } = pull;
  return {
    number,
    head: { sha: head.sha, label: head.ref },
    base: { sha: base.sha, label: base.ref },
    // A fork that was deleted has no repo.
    isFork: head.repo?.id !== base.repo.id,
    isOpen: pull.state === "open",
    isMerged: Boolean(pull.merged_at),
    isDraft: pull.draft ?? false,
    author: pull.user?.login ?? "",
    description: truncate(`${pull.title}\n\n${pull.body ?? ""}`.replaceAll("\r\n", "\n").trim(), maxDescriptionLength),
    labels: pull.labels.map(({ name }) => name),
    updatedAt: pull.updated_at,
  };
}

export async function findPull(
  { client, name }: Pick<Remote, "client" | "name">,
  number: number,
): Promise<Pull | undefined> {
  const reply = await client.rest.pulls.get({ ...name, pull_number: number }).catch(ifNotFound);
  return reply && pullOf(reply.data);
}

/** Oldest first, so that a new one changes only the last page. */
export const openPulls = ({ client, name }: Remote): Promise<Pull[]> =>
  client.paginate(client.rest.pulls.list, { ...name, state: "open", direction: "asc", per_page: 100 }, ({ data }) =>
    data.map(pullOf),
  );

export async function* changedFiles({ client, name }: Remote, number: number): AsyncGenerator<ChangedFile> {
  const query = { ...name, pull_number: number, per_page: 100 };
  for await (const { data } of client.paginate.iterator(client.rest.pulls.listFiles, query)) {
    yield* data.map(({ filename, previous_filename, patch }) => ({
      path: filename,
      formerPath: previous_filename,
      patch,
    }));
  }
}

/** Not by `author_association`, which does not show private members of an organisation. */
export async function mayWrite({ client, name }: Remote, username: string): Promise<boolean> {
  const reply = await client.rest.repos.getCollaboratorPermissionLevel({ ...name, username }).catch(ifNotFound);
  return ["admin", "write"].includes(reply?.data.permission ?? "");
}
