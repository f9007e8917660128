export interface Backoff {
  firstMs: number;
  longestMs: number;
}

export const delayAfter = (failures: number, { firstMs, longestMs }: Backoff): number =>
  Math.min(firstMs * 2 ** (failures - 1), longestMs);

/** A failure that says how long it will last. */
export class Postponed extends Error {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super(message);
    this.waitMs = waitMs;
  }
}
