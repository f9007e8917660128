const unitMs = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;

/** Go's notation without fractions, so that the API server's `duration()` reads the same text. */
export const durationPattern = /^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$/;

export function parseDuration(text: string): number {
  if (!durationPattern.test(text)) throw new Error(`"${text}" is not a duration such as 30s, 20m or 1h30m`);
  return [...text.matchAll(/(\d+)(ms|s|m|h)/g)].reduce(
    (total, [, amount, unit]) => total + Number(amount) * unitMs[unit as keyof typeof unitMs],
    0,
  );
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 10_000) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ] as const;
  return parts.map(([amount, unit]) => (amount > 0 ? `${amount}${unit}` : "")).join("");
}
