import { maxRuleLength, type Rule } from "../../../crds/rule.ts";
import { directive, general, permits, quieting, reach, swap, vetoes } from "./cues.ts";

const preamble =
  /^(?:(?:@[\w-]+|nit(?:pick)?|minor|fyi|btw|also|and|but|by the way)\b[\s,:!–—-]+|(?:note|style|reminder|suggestion|thanks|no|yes)\s*[,:!–—-]+\s+)+/i;
const request = /(?:[,;:]| [-–—]) (?:so )?(?:can|could|would|will) (?:you|we)\b.*/i;
const reason = /,? (?:because|since|as (?:it|they|this|that|we)|so that|otherwise)\b.*|[,;] (?:it|they|this|that)\b.*/;
const ban = /^(?:please )?(?:don't|do not) use (?:`[^`]+`|\w+\.\w+(?:\(\))?)(?: here)?[.!]$/i;
const remedy = /^(?:please )?use (?:the |our )?(?:`[^`]+`|[\w.()]+)(?: \w+)?(?: instead)?(?:,? please)?[.!]?$/i;

/** In backticks, or with the dot or the brackets that no English word has. */
const code = /`[^`]*`|\b[a-z]\w+(?:(?:\.[a-z]\w+)+(?:\(\))?|\(\))/g;

export type Convention = Pick<Rule, "text" | "quiets">;

/** The sentences that state how code is to be written or reviewed from now on. It errs towards leaving one out. */
export function conventionsIn(sentences: string[]): Convention[] {
  return sentences.flatMap((sentence, index) => {
    const text = sentence.replace(preamble, "").replace(request, ".");
    const kind = kindOf(text);
    if (kind !== "demands") return kind ? { text, quiets: true } : [];
    // What to avoid, or what to use in its place, often comes as a sentence of its own.
    const [previous = "", next = ""] = [sentences[index - 1], sentences[index + 1]];
    const whole = remedy.test(next) ? `${text.replace(/(?<![.!])$/, ".")} ${next}` : text;
    return { text: ban.test(previous) && /\buse\b/i.test(text) ? `${previous} ${whole}` : whole };
  });
}

function kindOf(sentence: string): "demands" | "quiets" | undefined {
  if (sentence.length > maxRuleLength || sentence.split(" ").length < 3 || sentence.endsWith("?")) return undefined;
  const text = sentence.toLowerCase();
  const words = text
    .replace(code, "`code`")
    .replace(/["“][^"”]*["”]/g, '"words"')
    .replace(reason, "");
  if (vetoes.some((veto) => veto.test(words))) return undefined;
  const [isLocal, reaches] = [/\bhere\b/.test(words), reach.test(text)];
  if ((quieting.test(words) && !isLocal) || (permits.test(words) && reaches)) return "quiets";
  const demands =
    general.some((cue) => cue.test(words)) || (directive.test(words) && reaches) || (swap.test(words) && !isLocal);
  return demands ? "demands" : undefined;
}
