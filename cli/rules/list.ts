import type { Recall } from "../../crds/memory.ts";
import { oneLine } from "../../lib/text.ts";
import { recallOf } from "../../operator/memory/lessons.ts";
import { scopeOf } from "../../runner/memory/rules/scope.ts";
import { withMerges } from "../memory/remembering.ts";
import { listing } from "./listing.ts";
import { rulesOn, withProject } from "./project.ts";

export interface ListOptions {
  base?: string;
  for?: string;
  json?: boolean;
}

export const listCommand = (dir: string, options: ListOptions): Promise<void> =>
  withProject(dir, async (project) => {
    const declared = await rulesOn(project, options.base);
    const recall = recallOf(await withMerges(project.local, project));
    const file = options.for?.replace(/^\.\//, "");
    const rules = [...declared.rules, ...recall.rules].filter(
      (rule, index, all) =>
        all.findIndex(({ id }) => id === rule.id) === index &&
        !recall.removedRules.includes(rule.id) &&
        (file === undefined || scopeOf(rule)(file)),
    );
    const shown: Recall = { ...recall, rules };
    for (const problem of declared.problems) console.error(`! ${oneLine(problem)}`);
    if (options.json) return console.log(JSON.stringify(shown, undefined, 2));
    const lines = listing(shown);
    const scope = file === undefined ? "" : ` for ${file}`;
    const none = `There is no rule${scope}, on ${declared.ref} or in memory. Add one with: trialrun rules add "TEXT"`;
    console.log(lines.length > 0 ? lines.join("\n") : oneLine(none));
  });
