import { maxRuleLength, type Origin, type Rule } from "../../../crds/rule.ts";
import { oneLine } from "../../../lib/text.ts";
import { ruleOf } from "../lessons.ts";
import { conventionsIn } from "./conventions.ts";
import { scopeOf } from "./scope.ts";

/** The words after `/trialrun`. Only a comment that starts with it is a command, so a quotation is none. */
export function commandIn(body: string): string[] | undefined {
  const [first = "", ...words] = (body.trimStart().split(/[\r\n]/, 1)[0] ?? "").trim().split(/\s+/);
  return first.toLowerCase() === "/trialrun" ? words : undefined;
}

/** The rule of a `/trialrun remember` comment, which runs to its first blank line, or Markdown that says why not. */
export function ruleAskedFor(body: string, origin: Origin, file?: string): Rule | string {
  const [paragraph = ""] = body.replace(/^\s*\/trialrun\s+remember\s*/i, "").split(/\r?\n[ \t]*\r?\n/, 1);
  const text = oneLine(paragraph);
  if (!text) return "Give the rule, as in ``/trialrun remember Never use `console.log` in src/api/``.";
  if (text.length > maxRuleLength) return `A rule may have ${maxRuleLength} characters, and this has ${text.length}.`;
  return ruleOf({ text, quiets: conventionsIn([text])[0]?.quiets, paths: scopeOf(text, file), origin });
}
