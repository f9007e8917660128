import { defineConfig } from "vitest/config";

const minutes = 60_000;
const exclude = ["**/node_modules/**", "dist/**", ".cache/**", "examples/**", "trialrun-out/**"];

// The timeouts only end a test that is stuck: no test asserts on speed.
const project = (name: string, timeout: number, settings: object) => ({
  test: { name, testTimeout: timeout, hookTimeout: timeout, ...settings },
});

export default defineConfig({
  test: {
    // Tests spend much of their time waiting on apps, so there are more workers than a small machine has cores.
    maxWorkers: 3,
    projects: [
      project("quick", 5 * minutes, { include: ["**/*.test.ts"], exclude: [...exclude, "test/{cluster,slow}/**"] }),
      project("slow", 10 * minutes, { include: ["test/slow/**/*.test.ts"] }),
      project("cluster", 12 * minutes, { include: ["test/cluster/**/*.test.ts"], fileParallelism: false }),
    ],
  },
});
