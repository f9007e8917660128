import { PNG } from "pngjs";

export const cellSize = 8;
const maxPixels = 8_000_000;
/** Smoothing and colour rounding stay below this in each channel. */
const channelTolerance = 12;

/** Numbers of square cells, counted row by row. */
export type Cells = Set<number>;

export const columnsOf = (image: PNG): number => Math.ceil(image.width / cellSize);

const cellAt = (image: PNG, pixel: number) =>
  Math.floor(pixel / image.width / cellSize) * columnsOf(image) + Math.floor((pixel % image.width) / cellSize);

export function decode(file: Buffer): PNG | undefined {
  try {
    // The size is read from the header first, since a small file can hold a huge picture.
    return file.readUInt32BE(16) * file.readUInt32BE(20) > maxPixels ? undefined : PNG.sync.read(file);
  } catch {
    return undefined;
  }
}

/** Both images have the same size. */
export function differingCells(a: PNG, b: PNG): Cells {
  const cells: Cells = new Set();
  const [left, right] = [a.data, b.data];
  for (let at = 0; at < left.length; at += 1) {
    if (Math.abs((left[at] ?? 0) - (right[at] ?? 0)) > channelTolerance) cells.add(cellAt(a, at >> 2));
  }
  return cells;
}

/** Mostly sideways, since text of varying width shifts what stands beside it. */
export function dilate(cells: Iterable<number>, columns: number): Cells {
  const [across, down] = [12, 1];
  const grown: Cells = new Set();
  for (const cell of cells) {
    const column = cell % columns;
    for (let x = Math.max(column - across, 0); x <= Math.min(column + across, columns - 1); x += 1) {
      for (let y = -down; y <= down; y += 1) grown.add(cell - column + x + y * columns);
    }
  }
  return grown;
}

/** The image faded, with `cells` tinted red. */
export function mark(image: PNG, cells: Cells): Buffer {
  const marked = new PNG({ width: image.width, height: image.height });
  for (let pixel = 0; pixel < image.width * image.height; pixel += 1) {
    const tint = cells.has(cellAt(image, pixel)) ? [255, 0, 60] : [255, 255, 255];
    for (const [channel, value] of tint.entries()) {
      marked.data[pixel * 4 + channel] = ((image.data[pixel * 4 + channel] ?? 0) + value) / 2;
    }
    marked.data[pixel * 4 + 3] = 255;
  }
  return PNG.sync.write(marked, { filterType: 1 });
}
