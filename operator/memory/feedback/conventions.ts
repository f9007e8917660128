import { maxRuleLength } from "../../../crds/rule.ts";
import { directive, general, reach, swap, vetoes } from "./cues.ts";

const preamble =
  /^(?:(?:@[\w-]+|nit(?:pick)?|minor|fyi|btw|also|and|but|by the way)\b[\s,:!–—-]+|(?:note|style|reminder|suggestion|thanks|no|yes)\s*[,:!–—-]+\s+)+/i;
const request = /(?:[,;:]| [-–—]) (?:so )?(?:can|could|would|will) (?:you|we)\b.*/i;
const reason = /,? (?:because|since|as (?:it|they|this|that|we)|so that|otherwise)\b.*|[,;] (?:it|they|this|that)\b.*/;
const remedy = /^(?:please )?use (?:the |our )?(?:`[^`]+`|[\w.()]+)(?: \w+)?(?: instead)?(?:,? please)?[.!]?$/i;

/** In backticks, or with the dot, brackets or underscore that no English word has. */
const code = /`[^`]*`|\b[a-z]\w+(?:(?:\.[a-z]\w+|_\w+)+(?:\(\))?|\(\))/g;

/** The sentences that state how code is to be written from now on. It errs on the side of leaving one out. */
export function conventionsIn(sentences: string[]): string[] {
  return sentences.flatMap((sentence, index) => {
    const statement = sentence.replace(preamble, "").replace(request, ".");
    if (!isConvention(statement)) return [];
    // What to do in its place often comes as a sentence of its own.
    const next = sentences[index + 1] ?? "";
    return remedy.test(next) ? `${statement.replace(/(?<![.!])$/, ".")} ${next}` : statement;
  });
}

function isConvention(sentence: string): boolean {
  if (sentence.length > maxRuleLength || sentence.split(" ").length < 3 || sentence.endsWith("?")) return false;
  const text = sentence.toLowerCase();
  const words = text
    .replace(code, "`code`")
    .replace(/["“][^"”]*["”]/g, '"words"')
    .replace(reason, "");
  if (vetoes.some((veto) => veto.test(words))) return false;
  if (general.some((cue) => cue.test(words))) return true;
  return (directive.test(words) && reach.test(text)) || (swap.test(words) && !/\bhere\b/.test(words));
}
