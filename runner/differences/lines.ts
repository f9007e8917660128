import { groupBy } from "../../lib/lists.ts";
import { pairAlike } from "./pairing.ts";
import { allOf, differsSteadily, isSteady, mapSamples, mapSides, type Samples, type Sides } from "./pass.ts";
import { fits } from "./pattern.ts";
import { type Track, type Tracked, trackLines } from "./tracks.ts";

/** A line that changed, came or went. When lines only moved, each side has several. */
export interface LineChange extends Partial<Sides<string>> {
  /** Without the line's noise. */
  key: string;
  isReordered?: boolean;
}

const comparedLines = 5000;
/** Read beyond the limit, so that a line which an insertion pushed over it does not count as gone. */
const readLines = comparedLines + 500;
const maxCandidates = 200;
/** This many lines that come, go and come again are taken for draws from a pool. */
const poolSize = 3;

/** What differs steadily between two lists of lines. Their order counts when `isOrdered`, and only where it is steady. */
export function compareLines(samples: Samples<string[]>, isOrdered: boolean): LineChange[] {
  const read = mapSamples(samples, (lines) => lines.slice(0, readLines));
  if (isSteady(allOf(read).map((lines) => lines.join("\n")))) return [];
  const sides = mapSides(read, trackLines);
  const own = {
    base: without(sides.base.tracks, sides.head.tracks),
    head: without(sides.head.tracks, sides.base.tracks),
  };
  const gone = unexplained(own.base, own.head, sides.head);
  const come = unexplained(own.head, own.base, sides.base);

  // Among many random draws, some land in every pass of one side by chance. They do not also land in the same place.
  const isDrawn = recurringStrays(sides) >= poolSize;
  const changes = isDrawn ? paired(inPlace(gone, sides.base), inPlace(come, sides.head)) : paired(gone, come);
  if (changes.length > 0 || !isOrdered) return changes;
  return reordered({ base: without(sides.base.tracks, own.base), head: without(sides.head.tracks, own.head) });
}

/** Each of `others` takes away one track of its key. */
function without(tracks: Track[], others: Track[]): Track[] {
  const spare = groupBy(others, ({ key }) => key);
  return tracks.filter(({ key }) => !spare.get(key)?.pop());
}

/** Drops what the other side had in any pass, or could have had within its noise. */
function unexplained(tracks: Track[], otherTracks: Track[], other: Tracked): Track[] {
  const otherLines = [...other.strays, ...otherTracks.flatMap(({ lines }) => lines)];
  return tracks
    .filter(({ lines }) => lines[0].index < comparedLines)
    .slice(0, maxCandidates)
    .filter(({ pattern }) => !otherLines.some(({ words }) => fits(pattern, words)))
    .filter(({ lines }) => !otherTracks.some(({ pattern }) => lines.some(({ words }) => fits(pattern, words))));
}

function recurringStrays({ base, head }: Sides<Tracked>): number {
  const groups = groupBy([...base.strays, ...head.strays], ({ key }) => key);
  return [...groups.values()].filter((group) => group.length > 1).length;
}

/** Those that have the same place, or the same neighbour, in every pass. */
function inPlace(candidates: Track[], { tracks }: Tracked): Track[] {
  const placesOf = ({ lines }: Track, offset: number) => lines.map(({ index }) => index + offset).join();
  const places = new Set(tracks.map((track) => placesOf(track, 0)));
  return candidates.filter(
    (track) =>
      isSteady(track.lines.map(({ index }) => index)) || [-1, 1].some((offset) => places.has(placesOf(track, offset))),
  );
}

function paired(gone: Track[], come: Track[]): LineChange[] {
  const patterns = (tracks: Track[]) => tracks.map(({ pattern }) => pattern);
  const pairs = pairAlike(patterns(gone), patterns(come));
  const taken = new Set(pairs.values());
  const unpaired = come.filter((_, index) => !taken.has(index));
  const changes = gone.map((old, index) => {
    const alike = come[pairs.get(index) ?? -1];
    // A line that was replaced outright is known by its place.
    const inItsPlace = unpaired.findIndex(({ lines }) => lines[0].index === old.lines[0].index);
    return changeOf(old, alike ?? (inItsPlace < 0 ? undefined : unpaired.splice(inItsPlace, 1)[0]));
  });
  return [...changes, ...unpaired.map((added) => changeOf(undefined, added))];
}

const changeOf = (base: Track | undefined, head: Track | undefined): LineChange => ({
  key: `${base?.key ?? ""}\n${head?.key ?? ""}`,
  base: base?.lines[0].text,
  head: head?.lines[0].text,
});

function reordered(shared: Sides<Track[]>): LineChange[] {
  const orders = mapSides(shared, (tracks) =>
    (tracks[0]?.lines ?? []).map((_, pass) =>
      tracks.toSorted((a, b) => (a.lines[pass]?.index ?? 0) - (b.lines[pass]?.index ?? 0)),
    ),
  );
  const keysOf = (tracks: Track[]) => tracks.map(({ key }) => key).join("\n");
  // One shuffled list must not hide another that was sorted anew: compare the lines that never move within a side.
  const fixed = mapSides(orders, ([first = [], ...others]) => {
    const copies = groupBy(first, ({ key }) => key);
    return first.filter(
      (track, rank) => copies.get(track.key)?.length === 1 && others.every((order) => order[rank] === track),
    );
  });
  const { base, head } = differsSteadily(mapSamples(orders, keysOf))
    ? shared
    : {
        base: without(fixed.base, without(fixed.base, fixed.head)),
        head: without(fixed.head, without(fixed.head, fixed.base)),
      };
  const moved = (_: Track, rank: number) => base[rank]?.key !== head[rank]?.key;
  const shown = mapSides({ base, head }, (tracks) => tracks.filter(moved).slice(0, 5));
  if (shown.base.length === 0) return [];
  const texts = mapSides(shown, (tracks) => tracks.map(({ lines }) => lines[0].text).join("\n"));
  return [{ ...texts, key: `order of ${keysOf(shown.base)}`, isReordered: true }];
}
