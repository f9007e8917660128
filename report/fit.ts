export interface FitOptions<Item> {
  /** How many characters the rendered items may take in all. */
  room: number;
  /** These get their room first. */
  isVital?: (item: Item, index: number) => boolean;
}

/**
 * Renders as many items as there is room for, and keeps their order. Escaping can multiply a text's length, so only
 * measuring the output bounds it.
 */
export function fit<Item, Rendered extends { length: number }>(
  items: readonly Item[],
  { room, isVital = () => false }: FitOptions<Item>,
  render: (item: Item, index: number) => Rendered,
): { shown: Rendered[]; omitted: number } {
  const entries = items.map((item, index) => ({ item, index, rank: isVital(item, index) ? 0 : 1 }));
  const kept: { index: number; rendered: Rendered }[] = [];
  let left = room;
  for (const { item, index } of entries.sort((a, b) => a.rank - b.rank)) {
    const rendered = render(item, index);
    left -= rendered.length + separatorLength;
    if (left < 0) break;
    kept.push({ index, rendered });
  }
  const shown = kept.sort((a, b) => a.index - b.index).map(({ rendered }) => rendered);
  return { shown, omitted: items.length - shown.length };
}

const separatorLength = 3;
