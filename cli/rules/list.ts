import { isAbsolute, normalize, relative } from "node:path";
import type { Recall } from "../../crds/memory.ts";
import { RunError } from "../../crds/verdict.ts";
import { distinct } from "../../lib/lists.ts";
import { oneLine } from "../../lib/text.ts";
import { recallOf } from "../../operator/memory/lessons.ts";
import { scopeOf } from "../../runner/memory/rules/scope.ts";
import type { ClusterOptions } from "../cluster/kubectl.ts";
import { recallInCluster } from "../cluster/memory.ts";
import { seenFrom, withMerges } from "../memory/remembering.ts";
import { listing } from "./listing.ts";
import { rulesOn, withProject } from "./project.ts";

export interface ListOptions extends ClusterOptions {
  base?: string;
  for?: string;
  json?: boolean;
  cluster?: string;
}

export async function listCommand(dir: string, { for: named, ...rest }: ListOptions): Promise<void> {
  const options = { ...rest, for: named && (isAbsolute(named) ? relative(dir, named) : normalize(named)) };
  const { cluster, base, namespace, context } = options;
  if (cluster !== undefined) {
    if (base)
      throw new RunError("BadUsage", "--cluster lists only what the operator remembers, so it takes no --base.");
    const recall = await recallInCluster(cluster, options);
    return print(recall, options, "in the cluster's memory. Add one on a pull request with: /trialrun remember TEXT");
  }
  if (namespace ?? context) throw new RunError("BadUsage", "--namespace and --context work only with --cluster.");
  await withProject(dir, async (project) => {
    const declared = await rulesOn(project, base);
    const recall = seenFrom(project.local.folder, recallOf(await withMerges(project.local, project)));
    for (const problem of declared.problems) console.error(`! ${oneLine(problem)}`);
    const whereNot = `on ${declared.ref} or in memory. Add one with: trialrun rules add "TEXT"`;
    print({ ...recall, rules: [...declared.rules, ...recall.rules] }, options, whereNot);
  });
}

function print(recall: Recall, options: ListOptions, whereNot: string): void {
  const file = options.for;
  const rules = distinct(recall.rules, ({ id }) => id).filter(
    (rule) => !recall.removedRules.includes(rule.id) && (file === undefined || scopeOf(rule)(file)),
  );
  const shown: Recall = { ...recall, rules };
  const lines = options.json ? [JSON.stringify(shown, undefined, 2)] : listing(shown);
  const scope = file === undefined ? "" : ` for ${file}`;
  console.log(lines.length > 0 ? lines.join("\n") : oneLine(`There is no rule${scope}, ${whereNot}`));
}
