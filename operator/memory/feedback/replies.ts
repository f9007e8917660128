const rejects = [
  /\b(?<!the |an |its )(?:intended|intentional(?:ly)?|deliberate(?:ly)?|on purpose|by design|false (?:positive|alarm))\b/,
  /\b(?:this|that|it)(?:'s| is| was) (?:\w+ly |all |just )?(?:fine|ok|okay|expected|meant|harmless|acceptable|allowed|irrelevant|noise)\b/,
  /^(?:expected|fine|ok(?:ay)?|allowed)(?: behaviou?r| here| as (?:it )?is| in this \w+)\b|\b(?:works?|working) as (?:expected|designed)\b/,
  /\b(?:not|isn't|no) (?:really |actually )?(?:an? )?(?:real )?(?:issue|problem|bug|concern|relevant|applicable)\b/,
  /\b(?:won't|will not|wont) ?(?:fix|change|do)\b|\b(?:doesn't|does not|don't) (?:apply|matter|care)\b/,
  /^(?:please |you can |safe to )?(?:ignore|dismiss(?:ed)?)(?: (?:this|that|it)\b|\W*$)/,
  /^(?:i )?disagree\b|^(?:n\/a|👎|:-1:)/u,
  /\b(?:stop|don't|do not|no need to) (?:flag|report|mention|warn|comment)(?:g?ing)?\b/,
];

const agrees =
  /\b(?:good|nice|great|fair) (?:catch|point|find|spot|call)\b|\b(?:you're|you are) right\b|\b(?:will|i'll|let me|going to) (?:fix|change|update|address)\b|^(?:fixed|done|agreed?|addressed|updated|oops|whoops)\b|\bfixed (?:in|it|now)\b|^(?:👍|:\+1:)/u;

/** These turn the words after them round, or leave them open. */
const doubts = /\b(?:not|never|if|whether|unless|doubt|maybe|perhaps|unsure|hardly)\b|n't\b/;
const presses = /\b(?:but|however|though)\b.*\b(?:should|need|must|fix|change)|\bplease (?:fix|change|address)\b/;

/** What a reply says of the note above it. A mixed or open one says nothing, since a wrong dismissal hides a note. */
export function stanceOf(sentences: string[]): "agrees" | "rejects" | undefined {
  const statements = sentences.filter((each) => !each.includes("?")).map((each) => each.toLowerCase());
  const says = (pattern: RegExp) =>
    statements.some((sentence) => {
      const at = sentence.search(pattern);
      const clause = sentence.slice(0, at).split(/[,;:]/).at(-1) ?? "";
      return at >= 0 && !doubts.test(clause) && !/^(?:if|unless)\b/.test(sentence);
    });
  const [isRejected, isAgreed] = [rejects.some(says), says(agrees)];
  if (isRejected === isAgreed) return undefined;
  if (isAgreed) return "agrees";
  return presses.test(statements.join(" ")) ? undefined : "rejects";
}
