import type { SideRole } from "../../crds/report.ts";
import type { Sources } from "../project/source.ts";
import { type ChangedFile, readChangedFiles } from "./change/changed-file.ts";
import { type Origin, Origins } from "./scripts/origins.ts";
import { Repository } from "./scripts/repository.ts";
import { type MeasuredService, ServiceFiles } from "./scripts/service-files.ts";
import type { Position } from "./scripts/text-lines.ts";

export interface MeasuredSide {
  services: readonly MeasuredService[];
}

/** A script that a meter saw. One in a script element starts part of the way into its URL's text. */
export interface SeenScript {
  start: Position;
  origin: Origin;
}

/** What is known of one side's code. It outlives sessions, so that each script is traced once. */
export interface SideView {
  changed: ChangedFile[];
  repository: Repository;
  origins: Origins;
  /** The main one first. */
  services: ServiceFiles[];
  /** By a script's hash and URL. */
  traced: Map<string, Promise<Origin | undefined>>;
  /** Those that are no file on disk: a page's, and modules that a dev server evaluates. */
  scriptsByUrl: Map<string, SeenScript[]>;
}

const maxTracedScripts = 20_000;

export async function viewSide(sources: Sources, role: SideRole, side: MeasuredSide): Promise<SideView> {
  const [changed, blobIds] = await Promise.all([readChangedFiles(sources, role), sources[role].blobIds()]);
  const repository = new Repository(blobIds);
  return {
    changed,
    repository,
    origins: new Origins(repository, changed),
    services: side.services
      .toSorted((a, b) => Number(b.spec.isMain) - Number(a.spec.isMain))
      .map((service) => new ServiceFiles(service)),
    traced: new Map(),
    scriptsByUrl: new Map(),
  };
}

export function traceOnce(
  { traced }: SideView,
  { hash, url }: { hash: string; url: string },
  trace: () => Promise<Origin | undefined>,
): Promise<Origin | undefined> {
  const key = `${hash} ${url}`;
  const known = traced.get(key);
  if (known || traced.size >= maxTracedScripts) return known ?? Promise.resolve(undefined);
  // A source map is the branch's own text, and may be broken in any way.
  const origin = trace().catch(() => undefined);
  traced.set(key, origin);
  return origin;
}
