import { maxRuleLength } from "../../crds/rule.ts";
import { RunError } from "../../crds/verdict.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import { forgetting, ruleOf, withoutDeclaredRule, withRule } from "../../operator/memory/lessons.ts";
import { isUsableGlob } from "../../runner/memory/rules/scope.ts";
import { ruleLines } from "./listing.ts";
import { ownOrigin, rulesOn, withProject } from "./project.ts";

const maxListed = 20;
const maxItemLength = 200;

export const addCommand = (text: string, dir: string, options: { path?: string[]; forbid?: string[] }): Promise<void> =>
  withProject(dir, async ({ local }) => {
    const { length } = oneLine(text);
    if (length === 0 || length > maxRuleLength)
      throw new RunError("BadUsage", `A rule has from 1 to ${maxRuleLength} characters, and this one has ${length}.`);
    const [paths, forbid] = [checked("--path", options.path), checked("--forbid", options.forbid)];
    const unusable = paths?.find((glob) => !isUsableGlob(glob));
    if (unusable) throw new RunError("BadUsage", `--path ${oneLine(unusable)} has more than 4 stars in one name.`);
    const rule = ruleOf({ text, paths, forbid, origin: await ownOrigin(dir, "command", "trialrun rules add") });
    await local.update((memory) => withRule(memory, rule));
    // A rule that is added in a subfolder does not apply to runs of the whole repository, so say where it does.
    const runs = local.folder ? `runs of ${oneLine(local.folder)} alone` : "runs";
    console.log([`Added, for ${runs} on this machine:`, ...ruleLines(rule)].join("\n"));
  });

function checked(flag: string, values: string[] | undefined): string[] | undefined {
  if (values && (values.length > maxListed || values.some((value) => !value.trim() || value.length > maxItemLength)))
    throw new RunError("BadUsage", `${flag} takes up to ${maxListed} values of 1 to ${maxItemLength} characters.`);
  return values;
}

export const removeCommand = (id: string, dir: string, options: { base?: string }): Promise<void> =>
  withProject(dir, async (project) => {
    const { local } = project;
    if (forgetting(await local.read(), id)) {
      await local.update((memory) => forgetting(memory, id) ?? memory);
      return console.log(`Removed ${oneLine(id)}.`);
    }
    const declared = (await rulesOn(project, options.base)).rules.find((rule) => rule.id === id);
    if (!declared)
      throw new RunError("BadUsage", `Nothing has the id "${shorten(id, 40)}". trialrun rules lists what there is.`);
    await local.update((memory) => withoutDeclaredRule(memory, id));
    console.log(`Removed ${id} for runs on this machine. For everybody, edit ${oneLine(declared.origin.label)}.`);
  });
