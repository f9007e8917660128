import fc from "fast-check";

const defaults = { seed: 20_261_231, runs: 100 };

function wholeNumberFrom(variable: string, fallback: number): number {
  const text = process.env[variable]?.trim();
  if (!text) return fallback;
  if (!/^-?\d+$/.test(text)) throw new Error(`${variable} must be a whole number, not "${text}".`);
  return Number(text);
}

/** Fixed, so that a commit passes or fails the same way each time. A failure prints it, with the shrunk input. */
const seed = wholeNumberFrom("TRIALRUN_TEST_SEED", defaults.seed);

fc.configureGlobal({ seed, numRuns: wholeNumberFrom("TRIALRUN_TEST_RUNS", defaults.runs), includeErrorInReport: true });

export { fc };

/** For a property that starts a process for each case. */
export const fewerRuns = { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? defaults.runs) / 10) };
