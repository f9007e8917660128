import type { PNG } from "pngjs";
import { allOf, type Detail, isSteady, mapSides, partOf, type Samples } from "./pass.ts";
import { type Cells, cellSize, columnsOf, decode, differingCells, dilate, mark } from "./pixels.ts";

/** Decoding is slow, and a new font changes every page in another place. */
const maxCompared = 30;
const maxReported = 3;
const minCells = 3;
const rowsPerLineOfText = 48 / cellSize;

/** Compares the screenshots of one workflow, step by step. An area that has been reported is not reported again. */
export class ScreenshotComparer {
  readonly #reported: Cells[] = [];
  #compared = 0;

  /** `excusedLines` is how many lines of text are known to differ for no reason worth reporting. */
  compare(files: Samples<Buffer>, excusedLines: number): Detail[] {
    if (files.base.some((file) => files.head.some((other) => file.equals(other)))) return [];
    if (this.#reported.length >= maxReported || this.#compared >= maxCompared) return [];
    this.#compared += 1;
    const images = partOf(mapSides(files, distinct), decode);
    const [base, head] = [images?.base[0], images?.head[0]];
    if (!images || !base || !head) return [];
    if (!isSteady(allOf(images).map(({ width, height }) => `${width}x${height}`))) return [];

    const columns = columnsOf(head);
    const ignored = [dilate([...noiseOf(images.base), ...noiseOf(images.head)], columns), ...this.#reported];
    const changed = [...differingCells(base, head)].filter((cell) => !ignored.some((cells) => cells.has(cell)));
    const rows = new Set(changed.map((cell) => Math.floor(cell / columns)));
    if (changed.length < minCells || rows.size <= excusedLines * rowsPerLineOfText) return [];

    this.#reported.push(dilate(changed, columns));
    const percent = Math.min((100 * changed.length * cellSize ** 2) / (head.width * head.height), 100);
    const title = `${percent < 1 ? "less than 1" : Math.round(percent)}% of the page looks different`;
    return [{ key: `${this.#compared}`, title, base: "", head: "", pixelDiff: mark(head, new Set(changed)) }];
  }
}

const distinct = (files: Buffer[]) =>
  files.filter((file, index) => files.findIndex((other) => other.equals(file)) === index);

const noiseOf = ([first, ...others]: PNG[]) => others.flatMap((other) => [...differingCells(first ?? other, other)]);
