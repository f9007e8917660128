import type { Impact, Note, Report } from "../../crds/report.ts";
import { counted } from "../../lib/text.ts";
import { impactOf } from "../graph/impact.ts";
import type { Survey } from "../graph/survey.ts";
import { committedFeeds } from "../telemetry/feeds/files.ts";
import { trafficByNode } from "../telemetry/graph-traffic.ts";
import { totalOf } from "../telemetry/matching.ts";
import { exceptionNotes, routeNotes } from "../telemetry/notes.ts";
import { readProduction, type Traffic } from "../telemetry/production.ts";
import type { Feed } from "../telemetry/recording.ts";
import type { RunEnvironment } from "./context.ts";
import type { Project } from "./start/sides.ts";

/** What production says of a change. */
export interface Weighing {
  /** The busiest first. */
  impact?: Impact;
  /** Of shipped code that fails, and of sources that could not be read. */
  notes: Note[];
  traffic: Traffic[];
  telemetry?: Report["telemetry"];
}

/** Reads base's `telemetry:` and the `given` feeds. With none, the impact is the code graph's alone. */
export async function weighByProduction(
  { progress }: Pick<RunEnvironment, "progress">,
  { sources, configs, specs }: Project,
  given: Feed[],
  survey?: Survey,
): Promise<Weighing> {
  const { telemetry: paths = [] } = configs.trusted;
  const isAhead = configs.head.telemetry?.some((path) => !paths.includes(path));
  const hints = isAhead
    ? [{ text: "Telemetry is read from base, so what this change adds counts once it is merged." }]
    : [];
  const feeds = [...given, ...(await committedFeeds(paths, sources.base))];
  if (feeds.length === 0) return { impact: survey && impactOf(survey), notes: hints, traffic: [] };

  progress({ state: "doing", message: "Reading production telemetry" });
  const { sources: read, traffic, thrown, problems } = await readProduction(feeds, sources);
  const { requests } = totalOf(traffic);
  progress({
    state: read.length > 0 ? "done" : "failed",
    message: `Production telemetry (${counted(requests, "request")})`,
  });
  const services = specs.head.map(({ name }) => name);
  const impact = survey && impactOf(survey, trafficByNode(survey.graph, traffic, services));
  const failing = [...(await exceptionNotes(thrown, sources, survey)), ...routeNotes(impact?.entries ?? [])];
  return {
    impact,
    notes: [...failing, ...problems.map((text) => ({ text })), ...hints],
    traffic,
    telemetry: read.length > 0 ? { sources: read, requests } : undefined,
  };
}
