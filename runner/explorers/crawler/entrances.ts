import type { Step } from "../../../crds/step.ts";
import type { Observation } from "../../session/observation.ts";
import type { Ground, Tour } from "../explorer.ts";
import { namedPages } from "./source-hints.ts";

export type Visit = Extract<Step, { visit: string }>;

export interface Entrances {
  /** The start page of each service that has one. */
  front: Visit[];
  /** Pages that the source names. A link may lead to them, or none. */
  side: Visit[];
}

/** Asks without a browser, so that an API costs none. */
export async function findEntrances(tour: Tour, ground: Ground): Promise<Entrances> {
  const servers = ground.services.head.filter(({ listens }) => listens).sort((a, b) => +b.isMain - +a.isMain);
  const starts = servers.map(({ name, isMain }) => ({ visit: "/", ...(!isMain && { service: name }) }));
  const front = await thoseWithPages(tour, starts);
  const home = front[0] ?? starts[0];
  const named = home ? (await namedPages(ground)).map((visit) => ({ ...home, visit })) : [];
  return { front, side: await thoseWithPages(tour, named) };
}

async function thoseWithPages(tour: Tour, visits: Visit[]): Promise<Visit[]> {
  const pages: Visit[] = [];
  for (const { visit, ...service } of visits) {
    if (!tour.hasTimeLeft()) break;
    tour.begin(`ask for ${visit}`);
    const { head } = await tour.perform({ request: `GET ${visit}`, ...service, headers: { accept: "text/html" } });
    if (isPage(head)) pages.push({ visit, ...service });
  }
  return pages;
}

function isPage({ replies: [reply] = [] }: Observation): boolean {
  if (!reply || (reply.status >= 400 && reply.status !== 401 && reply.status !== 403)) return false;
  // Some servers call any text HTML.
  return /html/.test(reply.headers["content-type"] ?? "text/html") && /<[a-z!]/i.test(reply.text);
}
