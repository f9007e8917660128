// The wordings of a convention. They are tried on small letters, with each piece of code replaced by `code`.

/** White space at the start of a line does not count. */
const pattern = (source: string) => new RegExp(source.replace(/\n\s*/g, ""));

/** What is done to code, as opposed to what a program or a person happens to do. */
const act = `(?:use|call|import|export|prefer|avoid|put|keep|name|prefix|wrap|write|log|throw|add|commit|store|validate|
  escape|saniti[sz]e|check|handle|catch|swallow|await|mock|hard[- ]?code|mutate|modify|edit|define|declare|pass|include|
  access|query|rely|depend|expose|pin|sort|format|leave|allow|go through|specify|place|test|document|follow|stick|read|
  compare|concatenate|interpolate|build|trust|print|disable|ignore|close|quote|annotate|favou?r|panic|capitali[sz]e|
  refer|inline|nest|cast|translate|return|round|represent|send|parse|touch|raise)`;
const done = "be (?:\\w+ed|kept|written|put|built|done|sent|thrown)";
const habit = "(?:usually|generally|typically|normally|tend to|try(?: not)? to|prefer(?: not)? to)";
const codebase = "(?:repo|repository|code ?base|project|monorepo|team)";

/** The start of a main clause, with what may frame it: "In tests, we…". In "so that we…", it is a consequence. */
const start = `(?:^|[:;] | [-–—] |, (?=we |always |never ))
  (?:(?:in|for|on|at|when|inside|under|across|throughout) [^,]{2,50}, |(?:in|for|under) (?:\\S+ ){1,3})?
  (?:(?:generally|in general|usually|normally|typically|ideally|nowadays|here|please|remember|note that),? )*`;

/** Each says by itself that it holds beyond the line that it is on. */
export const general = [
  `${start}we (?:(?:should|must|also) )?(?:always|never|${habit}) (?:not |only )?(?:(?:want|try|prefer|need) to )?${act}\\b`,
  `${start}we (?:prefer|avoid|favou?r|discourage|forbid|ban|standardi[sz]ed?)\\b`,
  `${start}we (?:don't|do not|no longer) (?:really )?(?:use|allow|commit|hard[- ]?code|mock)\\b`,
  `${start}we(?:'re| are) (?:moving away from|phasing out|trying to avoid)\\b`,
  `${start}(?:you (?:should|must) )?(?:always|never) ${act}\\b`,
  `${start}(?:\\S+ ){1,3}(?:should|must) (?:always|never) (?:(?:use|import|contain|include|go through)\\b|be (?:used|imported|logged|committed|stored|validated|escaped|wrapped|awaited|named|hard-?coded)\\b)`,
  `${start}(?:all|every) (?!of |the |these |those |this )(?:\\S+ ){1,4}(?:must ${done}|(?:must|should|needs? to) (?:${act}|have))\\b`,
  `${start}(?:all |every |any )?new (?:\\S+ ){1,4}(?:must|should|needs? to|ha(?:s|ve) to) (?:not |always )?(?:${act}|${done}|have)\\b`,
  `^(?:\\S+ ){1,3}must (?:always|never) (?:${act}|be in)\\b`,
  "^(?:\\S+ ){1,3}(?:is|are) (?:always|never) (?:stored|kept|written|logged|named|validated|escaped|wrapped|used)\\b",
  `${start}(?:our|the) (?:\\w+ )?(?:convention|policy|rule of thumb)(?: here| in \\S+ \\S+)? is\\b`,
  `^(?:by convention|as a (?:general )?rule(?: of thumb)?\\b|(?:team |house |project )?(?:convention|rule|rule of thumb):)|\\bby convention\\.?$`,
].map(pattern);

/** About one line, unless the sentence also has a `reach`. */
export const directive = pattern(
  `${start}(?:we (?:should |must )?)?(?:don't |do not |only |not )?(?!check|add|test|call|name)${act}\\b|
  ${start}(?:\\S+ ){1,5}(?:should|must)(?:n't| not)? (?:${act}|${done})\\b|
  \\b(?:is|are) (?:not allowed|banned|forbidden|discouraged)\\b|^in (?:this|our) ${codebase},? \\w+|^no \`code\` `,
);

export const reach = pattern(
  `\\b(?:in|across|throughout) (?:this|our|the(?: whole| entire)?) ${codebase}\\b|
  \\b(?:going forward|from now on|in (?:new|production) code|for future reference)\\b|
  ^in general\\b|
  (?:^|(?:don't|do not|avoid|no|we|must|is|are) .* )(?:in|under) \`?(?:[\\w.-]+/)+(?:\\*|[\`,.\\s]|$)`,
);

/** It names both the code to use and the code to avoid. */
export const swap = pattern(
  `^(?:please |we (?:should )?)?(?:use|prefer) (?:the |our )?\`code\`(?: \\w+){0,3},? (?:instead of|rather than|over|not|never) (?:\\w+ )?\`code\`|
  ^(?:please )?(?:don't use|do not use|avoid(?: using)?) \`code\`.*\\buse (?:the |our |\`code\`|\\w+ instead)`,
);

/** It says what reviews should leave alone. */
export const quieting = pattern(
  `${start}(?:don't|do not|never|stop|no need to) (?:flag(?:ging)?|(?:warn|complain)(?:ing)? about|comment(?:ing)? on|nitpick)\\b|
  ${start}we (?:don't|do not) (?:care about|mind)\\b`,
);

/** Quieting too, with a `reach`. */
export const permits = /^(?:\S+ ){1,3}(?:is|are) (?:fine|ok|okay|allowed|acceptable) (?:in|under)\b/;

const doubt = /\?|\b(?:maybe|perhaps|probably|might|could|would|wonder\w*|not sure|i(?!\.e)|imo|personally)\b/;
const oneOff = pattern(
  `\\b(?:this|that) (?:pr|pull request|commit|change|case|line|one|test|function|method|variable|branch)\\b|
  \\b(?:for now|right now|currently|today|this time|above|below|follow-?up|yet|anyway|anymore|used to|never mind)\\b|
  ^(?:if|since|because|so|or|otherwise|then|not|even|consequently)\\b|(?::|\\.\\.)$|^\\(`,
);
/** A rule is later read alone, without the line that it was said on. */
const pointing = pattern(
  `\\b(?:${act}|do|of|have|using|like|flag|about) (?:it|them|that(?:[.,!]|$)|(?:this|these|those)\\b)(?!\\w)|^(?:in general,? )?(?:it|this|that|these|those|they)\\b`,
);
const aboutProcess = /\b(?:prs?|pull requests?|commit messages?|squash|rebase|merge|cla|reviewers?)\b/;

export const vetoes = [doubt, oneOff, pointing, aboutProcess];
