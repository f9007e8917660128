import type { Config } from "../../crds/config.ts";
import type { Dismissed, Recall } from "../../crds/memory.ts";
import type { Rule } from "../../crds/rule.ts";
import type { Source } from "../project/source.ts";
import { declaredRules, withoutRepeats } from "./rules/declared.ts";

/** What a team has said of its code and of reviews. It shapes notes and suspicions, and nothing else. */
export interface Teachings {
  rules: Rule[];
  dismissed: Dismissed[];
  /** A sentence for each source of rules that was not read. */
  problems: string[];
}

/** `base` and `config` are the trusted side's, so that a change cannot write the rules that it is held to. */
export async function loadTeachings(base: Source, config: Config, memory?: Recall): Promise<Teachings> {
  const { rules: learned = [], removedRules = [], dismissed = [] } = memory ?? {};
  const { rules: declared, problems } = await declaredRules(base, config);
  const isInConfig = ({ origin }: Rule) => origin.kind === "config";
  // The order settles ties, and which origin a rule that is stated twice shows.
  const rules = withoutRepeats([...declared.filter(isInConfig), ...learned.toReversed(), ...declared]);
  return { rules: rules.filter(({ id }) => !removedRules.includes(id)), dismissed, problems };
}
