import { defineConfig } from "vitest/config";

const minutes = 60_000;

// The timeouts only end a test that is stuck: no test asserts on speed.
export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "quick",
          include: ["**/*.test.ts"],
          exclude: ["**/node_modules/**", "dist/**", ".cache/**", "examples/**", "test/cluster/**"],
          testTimeout: 5 * minutes,
          hookTimeout: 5 * minutes,
        },
      },
      {
        test: {
          name: "cluster",
          include: ["test/cluster/**/*.test.ts"],
          fileParallelism: false,
          testTimeout: 12 * minutes,
          hookTimeout: 12 * minutes,
        },
      },
    ],
  },
});
