import type { ExplorerName } from "../../crds/config.ts";
import { probeApi } from "./api/api.ts";
import { probeCommands } from "./commands/commands.ts";
import { crawl } from "./crawler/crawler.ts";
import type { Explorer, Ground } from "./explorer.ts";

/** An explorer that leads a part of the tour. */
export interface Guide {
  name: ExplorerName;
  explore: Explorer;
  /** What the report calls its part of the tour. */
  activity: string;
  applies(ground: Omit<Ground, "random">): boolean;
  /** Its share of the time, against those that come after it. What it leaves is theirs. */
  weight: number;
  /** It builds up data from episode to episode, so the tour must not restart unless it asks. */
  keepsData?: boolean;
}

const hasServer: Guide["applies"] = ({ services }) => services.head.some(({ isMain, listens }) => isMain && listens);
const hasPrograms: Guide["applies"] = ({ services }) =>
  services.head.some(({ programs }) => Object.keys(programs).length > 0);

/** In order of value. */
export const guides: Guide[] = [
  { name: "crawler", explore: crawl, activity: "crawl the pages", applies: hasServer, weight: 4 },
  { name: "api", explore: probeApi, activity: "probe the API", applies: hasServer, weight: 3 },
  {
    name: "commands",
    explore: probeCommands,
    activity: "probe the commands",
    applies: hasPrograms,
    weight: 2,
    keepsData: true,
  },
];
