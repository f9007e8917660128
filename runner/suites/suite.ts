import { posix } from "node:path";
import { defaultTimeouts } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import type { RunStep } from "../../crds/step.ts";
import { onBothSides, type RunContext } from "../engine/context.ts";
import { emptyManifest, type Manifest, parseManifest } from "../project/detect/node/manifest.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import { definitionOf, scriptOf } from "./definition.ts";

/** A command with which a project checks itself. */
export interface Suite {
  kind: keyof ServiceSpec["checks"];
  /** As the report calls it. */
  name: string;
  service: ServiceSpec;
  /** Each side's own. Base has none when the change adds the suite. */
  steps: { head: RunStep; base?: RunStep };
  /** What head's command comes down to, where it only names a package's script. */
  script: string;
  /** Head has another command or runner, so it may run tests that base never ran, or need more of the sandbox. */
  isRedefined: boolean;
}

export const suiteNames = { test: "run the project's tests", lint: "run the project's linter" };

/** Head's suites, tests first. */
export async function findSuites({ sides, sources, configs }: RunContext): Promise<Suite[]> {
  const suites: Suite[] = [];
  for (const kind of ["test", "lint"] as const) {
    for (const { spec: service } of sides.head.services) {
      const stepOn = (role: SideRole): RunStep | undefined => {
        const run = sides[role].service(service.name)?.spec.checks[kind];
        const place = service.isMain ? {} : { service: service.name };
        return run
          ? { run, ...place, tests: true, timeout: configs.base.timeouts?.test ?? defaultTimeouts.test }
          : undefined;
      };
      const [head, base] = [stepOn("head"), stepOn("base")];
      if (!head) continue;
      const manifests = await onBothSides((role) => manifestIn(sources[role], service.dir));
      suites.push({
        kind,
        name: service.isMain ? suiteNames[kind] : `${suiteNames[kind]} (${service.name})`,
        service,
        steps: { head, base },
        script: scriptOf(head.run, manifests.head),
        isRedefined: definitionOf(head.run, manifests.head) !== definitionOf(base?.run ?? "", manifests.base),
      });
    }
  }
  return suites;
}

async function manifestIn(source: Source, dir: string): Promise<Manifest> {
  return parseManifest((await source.texts()).get(posix.join(dir, "package.json")) ?? "") ?? emptyManifest;
}
