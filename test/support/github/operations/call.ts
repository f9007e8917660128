import type { Caller } from "../accounts.ts";
import { type Incoming, notFound, type Reply, validationFailed } from "../exchange.ts";
import type { PullRequest, Repository, Site } from "../site.ts";

/** A request that fits the description, so its values have the described types. */
export interface Call {
  site: Site;
  caller: Caller;
  request: Incoming;
  pathValues: Record<string, string>;
  // biome-ignore lint/suspicious/noExplicitAny: the description has checked it
  body: Record<string, any>;
}

/** By the description's operation id: the permission that an App needs, and the answer. */
export type Operations = Record<string, [permission: string, (call: Call) => Reply | Promise<Reply>]>;

export const ok = (json: unknown): Reply => ({ status: 200, json });
export const created = (json: unknown): Reply => ({ status: 201, json });

export function repositoryOf({ site, caller, pathValues }: Call): Repository {
  const repository = site.findRepository(`${pathValues.owner}/${pathValues.repo}`);
  if (!repository || !caller.sees(repository.fullName)) throw notFound("no such repository");
  return repository;
}

export function pullOf(call: Call): PullRequest {
  const pull = repositoryOf(call).pulls.get(Number(call.pathValues.pull_number ?? call.pathValues.issue_number));
  if (!pull) throw notFound("no such pull request");
  return pull;
}

export function byId<Item extends { id: number }>(items: Item[], id: string | undefined): Item {
  const item = items.find((each) => each.id === Number(id));
  if (!item) throw notFound(`nothing has the id ${id}`);
  return item;
}

export function checkLength(resource: string, field: string, text: string, maximum: number): void {
  if ([...text].length > maximum) {
    throw validationFailed(resource, field, `${field} is too long (maximum is ${maximum} characters)`);
  }
}

export function checkedBody(resource: string, text: string): string {
  if (text.trim() === "") throw validationFailed(resource, "body", "body cannot be blank");
  checkLength(resource, "body", text, 65_536);
  return text;
}
