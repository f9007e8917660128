import { posix } from "node:path";
import { z } from "zod";
import { defaultTimeouts } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import type { RunStep } from "../../crds/step.ts";
import { onBothSides, type RunContext } from "../engine/context.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import { parseJson } from "../reach/untrusted.ts";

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
  /** Head does not start the suite as base does, so it may run tests that base never ran. */
  isRedefined: boolean;
}

const manifestSchema = z.object({ scripts: z.record(z.string(), z.string()) });
const scriptCall = /^(?:npm|pnpm|yarn)(?: run)?(?: --silent| -s)? ([\w:.-]+)$/;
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
      const scripts = await onBothSides((role) => scriptOf(stepOn(role)?.run ?? "", sources[role], service.dir));
      suites.push({
        kind,
        name: service.isMain ? suiteNames[kind] : `${suiteNames[kind]} (${service.name})`,
        service,
        steps: { head, base },
        script: scripts.head,
        isRedefined: head.run !== base?.run || scripts.head !== scripts.base,
      });
    }
  }
  return suites;
}

async function scriptOf(command: string, source: Source, dir: string): Promise<string> {
  const name = scriptCall.exec(command)?.[1];
  const manifest = name && (await source.texts()).get(posix.join(dir, "package.json"));
  const scripts = parseJson(manifest ?? "", manifestSchema)?.scripts ?? {};
  return (name && Object.hasOwn(scripts, name) && scripts[name]) || command;
}
