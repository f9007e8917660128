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
  const pages = new Map<Visit, string>();
  const askFor = async (visits: Visit[]) => {
    for (const visit of visits) {
      const html = tour.hasTimeLeft() ? await pageAt(tour, visit) : undefined;
      if (html !== undefined) pages.set(visit, html);
    }
    return visits.filter((visit) => pages.has(visit));
  };
  const front = await askFor(starts);
  const home = front[0] ?? starts[0];
  const named = home ? await askFor((await namedPages(ground)).map((visit) => ({ ...home, visit }))) : [];
  // A single-page app answers any address with its start page, whose relative links are wrong in another folder.
  const isStray = (one: Visit) => home && pages.get(one) === pages.get(home) && !/^\/[\w-]+$/.test(one.visit);
  return { front, side: named.filter((visit) => !isStray(visit)) };
}

async function pageAt(tour: Tour, { visit, ...service }: Visit): Promise<string | undefined> {
  tour.begin(`ask for ${visit}`);
  const { head } = await tour.perform({ request: `GET ${visit}`, ...service, headers: { accept: "text/html" } });
  return isPage(head) ? head.replies?.[0]?.text : undefined;
}

function isPage({ replies: [reply] = [] }: Observation): boolean {
  if (!reply || (reply.status >= 400 && reply.status !== 401 && reply.status !== 403)) return false;
  // Some servers call any text HTML.
  return /html/.test(reply.headers["content-type"] ?? "text/html") && /<[a-z!]/i.test(reply.text);
}
