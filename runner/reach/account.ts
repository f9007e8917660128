import { posix } from "node:path";
import type { Reach } from "../../crds/report.ts";
import type { Ways } from "../graph/reached.ts";
import type { ChangedFile } from "./change/changed-file.ts";
import { kindOf } from "./change/file-kind.ts";
import type { Tally } from "./coverage/tally.ts";
import type { SideView } from "./side-view.ts";

export interface FileAccount {
  path: string;
  method: Reach["method"];
  ran: number[];
  missed: number[];
  /** Every effect that its change can have is in `ran` or `missed`. */
  isComplete: boolean;
  /** Of a file that was not measured, by the code graph. */
  ways?: Ways;
}

/** What can be said of each changed file. A line is missed only where it would have been seen had it run. */
export function accountFor(view: SideView, tally: Tally, isPreparation: (path: string) => boolean): FileAccount[] {
  const unwatchedFolders = view.services
    .map(({ service }) => service.spec)
    .filter(({ name, commands, isMain, dir }) => commands.start && (isMain || dir !== ".") && !tally.probed.has(name))
    .map(({ dir }) => posix.join("/", dir, "/"));
  const { sawEverything } = tally;
  const loadedUntraced = new Set([...tally.untraced].map((script) => view.repository.likelySourceOf(script)));
  const wouldHaveBeenSeen = (path: string) =>
    sawEverything &&
    kindOf(path) === "script" &&
    !isPreparation(path) &&
    !view.origins.untraceable.has(path) &&
    !unwatchedFolders.some((folder) => `/${path}`.startsWith(folder));

  function accountOf({ path, lines, hasOtherEffect }: ChangedFile): FileAccount {
    const numbers = [...lines.keys()].sort((a, b) => a - b);
    const counts = tally.loaded.get(path);
    if (numbers.length === 0 || (!counts && !wouldHaveBeenSeen(path))) {
      const method = numbers.length > 0 && loadedUntraced.has(path) ? "inferred" : "unknown";
      return { path, method, ran: [], missed: [], isComplete: false };
    }
    const ran = numbers.filter((line) => counts?.get(line));
    // A line that a compiler dropped or folded into another is in neither list.
    const missed = numbers.filter((line) => !counts || counts.get(line) === false);
    const mayRunElsewhere = !sawEverything || isPreparation(path);
    const isComplete = !hasOtherEffect && !mayRunElsewhere && ran.length + missed.length === numbers.length;
    return { path, method: "measured", ran, missed, isComplete };
  }

  return view.changed.filter(({ lines, hasOtherEffect }) => lines.size > 0 || hasOtherEffect).map(accountOf);
}
