import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const minutes = 60_000;
const exclude = ["**/node_modules/**", "dist/**", ".cache/**", "examples/**", "trialrun-out/**"];

// The timeouts only end a test that is stuck: no test asserts on speed.
const project = (name: string, timeout: number, settings: object) => ({
  test: { name, testTimeout: timeout, hookTimeout: timeout, ...settings },
});

/** The box office's tests take as long as a worker's whole share of the long suite, so they must not start late. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLongest = ({ moduleId }: TestSpecification) => moduleId.endsWith("long/tickets.test.ts");
    return (await super.sort(files)).sort((a, b) => Number(isLongest(b)) - Number(isLongest(a)));
  }
}

export default defineConfig({
  test: {
    // Tests spend much of their time waiting on apps, so there are more workers than a small machine has cores.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      project("quick", 5 * minutes, {
        include: ["**/*.test.ts"],
        exclude: [...exclude, "test/{cluster,install,slow,long}/**"],
      }),
      project("install", 10 * minutes, { include: ["test/install/*.test.ts"] }),
      project("slow", 10 * minutes, { include: ["test/slow/**/*.test.ts"] }),
      project("long", 10 * minutes, { include: ["test/long/**/*.test.ts"] }),
      project("cluster", 12 * minutes, { include: ["test/cluster/*.test.ts"], fileParallelism: false }),
      project("faults", 12 * minutes, { include: ["test/cluster/faults/*.test.ts"], fileParallelism: false }),
      project("cluster-long", 12 * minutes, { include: ["test/cluster/long/*.test.ts"], fileParallelism: false }),
    ],
  },
});
