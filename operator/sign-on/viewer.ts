import { valueAt } from "../../lib/json.ts";
import { oneLine, truncate } from "../../lib/text.ts";
import { matchesAny } from "../policy.ts";
import { canonicalRepository } from "../repository.ts";
import type { SignOnSettings } from "./settings.ts";

/** Somebody for whom the provider has vouched. */
export interface Viewer {
  subject: string;
  name: string;
  /** Only those that the settings name. */
  groups: string[];
  expiresAt: number;
}

export type Claims = Record<string, unknown>;

const maxNameLength = 255;

export const namedGroups = ({ access, auditors }: SignOnSettings): string[] =>
  [...new Set([...access.flatMap(({ groups }) => groups), ...auditors])].sort();

/** A claim's name may hold dots, as a URL does. Where there is no such claim, the dots lead into objects. */
export function groupsIn(claims: Claims, { groupsClaim }: SignOnSettings): unknown[] | undefined {
  const found = claims[groupsClaim] ?? valueAt(claims, groupsClaim);
  return found === undefined || found === null ? undefined : [found].flat();
}

export function viewerFrom(claims: Claims, settings: SignOnSettings, expiresAt: number): Viewer {
  const email = claims.email_verified === false ? undefined : claims.email;
  const name = [email, claims.preferred_username, claims.sub].find((each) => typeof each === "string" && each !== "");
  const groups = new Set(groupsIn(claims, settings));
  return {
    subject: truncate(String(claims.sub), maxNameLength),
    name: truncate(oneLine(String(name)), maxNameLength),
    groups: namedGroups(settings).filter((group) => groups.has(group)),
    expiresAt,
  };
}

const isInAny = (viewer: Viewer, groups: string[]) => groups.some((group) => viewer.groups.includes(group));

export function maySee({ access }: SignOnSettings, viewer: Viewer, repository: string): boolean {
  if (!URL.canParse(repository)) return false;
  const url = canonicalRepository(repository);
  return access.some(({ groups, repositories }) => isInAny(viewer, groups) && matchesAny(url, repositories));
}

export const isAuditor = ({ auditors }: SignOnSettings, viewer: Viewer): boolean => isInAny(viewer, auditors);
