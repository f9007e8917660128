import { oneLine, shorten } from "../../lib/text.ts";
import type { FieldChange } from "./fields.ts";
import { type Detail, mapSides, type Sides } from "./pass.ts";

const titleExcerpt = 60;
const lineExcerpt = 300;

/** Both texts, begun late enough that the place where they part is in view. */
function excerpts({ base = "", head = "" }: Partial<Sides<string>>, length: number): Sides<string> {
  let same = 0;
  while (same < base.length && base[same] === head[same]) same += 1;
  const start = same > length * 0.7 ? base.lastIndexOf(" ", same - length / 3) + 1 : 0;
  return mapSides({ base, head }, (text) => shorten(start > 0 ? `…${text.slice(start)}` : text, length));
}

/** For a named value: `body.total is 6, not 5`. */
export function describeValue(change: FieldChange): Detail {
  const { name, key, isReordered } = change;
  const { base, head } = excerpts(change, titleExcerpt);
  const news = base && head ? `is ${head}, not ${base}` : head ? `now has ${head}` : `no longer has ${base}`;
  return {
    key: `${name}\n${key}`,
    title: `${name} ${isReordered ? "is in another order" : news}`,
    ...mapSides(excerpts(change, lineExcerpt), (text) => text && `${name}: ${text.replaceAll("\n", ", ")}`),
  };
}

/** For what a person reads: `now shows "Sold out"`. */
export function describeShown(change: FieldChange, verb: string, quote = '"'): Detail {
  const { base, head } = mapSides(excerpts(change, titleExcerpt), (text) => text && `${quote}${oneLine(text)}${quote}`);
  const news =
    base && head ? `${verb} ${head}, not ${base}` : head ? `now ${verb} ${head}` : `no longer ${verb} ${base}`;
  return {
    key: `${change.name}\n${change.key}`,
    title: change.isReordered ? `${verb} the same in another order` : news,
    ...excerpts(change, lineExcerpt),
  };
}
