import { maxRuleLength } from "../../../crds/rule.ts";

const pattern = (source: string) => new RegExp(source.replace(/\s*\n\s*/g, ""));

/** What is done to code, as opposed to what a program or a person happens to do. */
const act = `(?:use|call|import|export|prefer|avoid|put|keep|name|prefix|wrap|write|log|throw|return|add|commit|store|
  validate|escape|sanitize|check|handle|catch|swallow|await|mock|hard-?code|mutate|modify|edit|define|declare|pass|
  include|set|read|access|query|rely|depend|expose|pin|sort|format|leave|allow|go through|specify|place|test|document|
  follow|stick|compare|concatenate|interpolate|build|create|trust|print|disable|ignore|close|quote|annotate|favou?r)`;
const usually = "(?:always|never|usually|generally|typically|normally|tend to|try to|try not to|prefer(?: not)? to)";
const repository = "(?:repo|repository|code ?base|project|monorepo|team|code|app|package|folder|directory|module|file)";

/** Each says by itself that it holds beyond the line that it is on. */
const general = [
  `\\bwe (?:(?:should|must|do|also|now) )?${usually} (?:(?:want|try|prefer|need|have) to )?${act}\\b`,
  `\\bwe (?:prefer|avoid|favou?r|discourage|forbid|ban|standardi[sz]ed?)\\b`,
  `\\bwe (?:don't|do not|no longer) (?:use|allow|commit|import|hard-?code|log|mock|throw|call)\\b`,
  `\\bwe(?:'re| are) (?:moving away from|phasing out|trying to avoid)\\b`,
  `^(?:please |you should |you must )?(?:always|never) ${act}\\b`,
  `\\b(?:should|must) (?:always|never) (?:${act}\\b|be \\w+ed\\b)`,
  `^(?:all|every|each|any|new) (?:\\S+ ){1,4}(?:must|should|needs? to|ha(?:s|ve) to) `,
  `\\b(?:our|the|project|team|repo|house) (?:\\w+ )?(?:convention|rule|policy|practice|style)(?: here| in \\S+ \\S+)? is\\b`,
  `\\b(?:by convention|as a (?:general )?rule|rule of thumb)\\b`,
].map(pattern);

/** These are about one line, unless the sentence says how far it reaches or names the code to use and to avoid. */
const directive = pattern(
  `\\bwe (?:don't |do not |only |should |must )?${act}\\b|(?:^|[,:] )(?:please |let's )?(?:don't |do not |only )?${act}\\b|
  \\b(?:should|must)(?:n't| not)? (?:${act}\\b|be \\w+ed\\b)`,
);
const reach = pattern(
  `\\b(?:in|across|throughout|for) (?:this|our|the whole|the entire) ${repository}\\b|\\b(?:across|throughout) the ${repository}\\b|
  \\b(?:everywhere|anywhere|in general|going forward|from now on|in (?:the )?future|in new code|for future reference)\\b|
  \\b(?:in|under) \`?[\\w./-]+/(?:\\*\\*|[\`,.\\s]|$)`,
);
const swap = pattern(
  `^(?:please |we (?:should )?)?(?:use|prefer) (?:the |our )?\`[^\`]+\`(?: \\w+){0,3},? (?:instead of|rather than|over|not|never) (?:\\w+ )?\`|
  ^(?:please )?(?:don't use|do not use|avoid(?: using)?) \`[^\`]+\`.*\\buse \``,
);

const doubt =
  /\?|\b(?:maybe|perhaps|probably|might|could|would|wonder|not sure|i think|i guess|imo|personally|optional)\b/;
const oneOff = pattern(
  `\\b(?:this|that) (?:pr|pull request|commit|change|case|line|one|test|function|method|variable|branch)\\b|
  \\b(?:for now|this time|above|below|follow-?up|yet|anyway|used to|never mind)\\b|^(?:if|since|because|as|so|but|otherwise)\\b(?! a )|:$`,
);
/** A rule is later read alone, without the line that it was said on. */
const pointing = pattern(
  `\\b(?:${act}|do|of) (?:it|this|that|these|those|them)(?:[.,!]|$| (?:in|to|for|as|at|on|with|when|here|anywhere|anymore)\\b)|
  ^(?:it|this|that|these|those|they)\\b`,
);
const aboutProcess =
  /\b(?:prs?|pull requests?|commit messages?|squash|rebase|merge|cla|reviewers?|releases?|issues?)\b/;

const preamble =
  /^(?:(?:@[\w-]+|nit(?:pick)?|minor|note|style|fyi|btw|also|and|reminder|thanks|no|yes)\b\s*[,:!–—-]*\s+)+/i;

/** The sentences that state how code is to be written from now on. It errs on the side of leaving one out. */
export function conventionsIn(sentences: string[]): string[] {
  return sentences.map((sentence) => sentence.replace(preamble, "")).filter(isConvention);
}

function isConvention(sentence: string): boolean {
  if (sentence.length > maxRuleLength || sentence.split(" ").length < 3) return false;
  const text = sentence.toLowerCase();
  const words = text.replace(/`[^`]*`/g, "`code`").replace(/["“][^"”]*["”]/g, '"words"');
  if ([doubt, oneOff, pointing, aboutProcess].some((veto) => veto.test(words))) return false;
  if (general.some((cue) => cue.test(words))) return true;
  return (directive.test(words) && reach.test(text)) || (swap.test(words) && !/\bhere\b/.test(words));
}
