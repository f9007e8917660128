export const maxConsoleText = 10_000;

/** Runs in the page. Playwright holds on to each text that is logged, so a long one is cut before it is sent. */
export function capConsoleText(limit: number): void {
  for (const level of ["debug", "log", "info", "warn", "error"] as const) {
    console[level] = new Proxy(console[level], {
      apply(log, self, values: unknown[]) {
        const capped = values.map((value) =>
          typeof value === "string" && value.length > limit ? `${value.slice(0, limit)}… [cut short]` : value,
        );
        return Reflect.apply(log, self, capped);
      },
    });
  }
}
