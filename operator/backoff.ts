export interface Backoff {
  firstMs: number;
  longestMs: number;
}

export const delayAfter = (failures: number, { firstMs, longestMs }: Backoff): number =>
  Math.min(firstMs * 2 ** (failures - 1), longestMs);
