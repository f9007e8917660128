// What a remark or a reaction would teach, if it is a maintainer's.
import type { Origin } from "../../../crds/rule.ts";
import type { Remark, Thumb } from "../../github/conversation.ts";
import { ruleOf } from "../lessons.ts";
import { commandIn, ruleAskedFor } from "./command.ts";
import { conventionsIn } from "./conventions.ts";
import type { Lesson } from "./ledger.ts";
import { ownSentences } from "./own-words.ts";
import { stanceOf } from "./replies.ts";
import { scopeOf } from "./scope.ts";
import { looksOurs, type Subject } from "./subject.ts";

const maxRulesPerRemark = 5;
const names = { comment: "a comment", review: "a review", line: "a review comment" };

/** `subject` is that of our comment which the remark replies to. */
export function lessonsInRemark(pull: number, remark: Remark, subject?: Subject): Lesson[] {
  const { body, url, author, path, kind, replyTo } = remark;
  if (looksOurs(body)) return [];
  const from = (kind: Origin["kind"], name: string) => ({ kind, label: `${name} on #${pull}`, url, by: author.login });
  const command = commandIn(body);
  if (command) return lessonsInCommand(command, remark, subject, from);

  const origin = replyTo ? from("reply", "a reply") : from("comment", names[kind]);
  const sentences = ownSentences(body);
  const rules = conventionsIn(sentences)
    // Said to a person, "we don't care about that" is seldom about reviews.
    .filter(({ quiets }) => !quiets || subject)
    .slice(0, maxRulesPerRemark)
    .map((said): Lesson => ({ kind: "rule", rule: ruleOf({ ...said, paths: scopeOf(said.text, path), origin }) }));
  const stance = subject && stanceOf(sentences);
  return stance ? [...rules, ...verdictOn(subject, stance === "agrees", sentences.join(" "), origin)] : rules;
}

export function lessonsInThumb(pull: number, { author, isUp }: Thumb, { url }: Remark, subject: Subject): Lesson[] {
  const name = isUp ? "thumbs-up" : "thumbs-down";
  const origin = { kind: "reaction", label: `a ${name} on #${pull}`, url, by: author.login } as const;
  return verdictOn(subject, isUp, `A ${name}`, origin);
}

function verdictOn(subject: Subject, agrees: boolean, reason: string, origin: Origin): Lesson[] {
  if (!agrees) return [{ kind: "dismissal", dismissed: { ...subject, reason, origin } }];
  return subject.rule ? [{ kind: "approval", id: subject.rule, origin }] : [];
}

/** The watcher answers commands. These two are also read here, for the places where it does not look. */
function lessonsInCommand(
  [verb = "", ...words]: string[],
  { body, path, isEdited }: Remark,
  subject: Subject | undefined,
  from: (kind: Origin["kind"], name: string) => Origin,
): Lesson[] {
  if (verb.toLowerCase() === "remember" && !isEdited) {
    const rule = ruleAskedFor(body, from("command", "a command"), path);
    return typeof rule === "string" ? [] : [{ kind: "rule", rule }];
  }
  if (verb.toLowerCase() !== "dismiss" || !subject) return [];
  const [named = ""] = /^[a-f0-9]{8,}$/i.exec(words[0]?.replaceAll("`", "") ?? "") ?? [];
  if (named && named.toLowerCase() !== subject.id) return [];
  const reason = words.slice(named ? 1 : 0).join(" ") || "No reason was given";
  return verdictOn(subject, false, reason, from("dismissal", "a reply"));
}
