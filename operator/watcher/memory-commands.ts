import { oneLine, shorten } from "../../lib/text.ts";
import { memoryListing, rememberedNotice } from "../../report/markdown/feedback.ts";
import { code } from "../../report/markdown/markup.ts";
import { ruleAskedFor } from "../memory/feedback/command.ts";
import { withoutRejectedRules } from "../memory/feedback/ledger.ts";
import { forgetting, withDismissed, withoutDeclaredRule, withRule } from "../memory/lessons.ts";
import type { Command, Situation } from "./situation.ts";

const maxDismissals = 100;

export const memoryIsOut = "The repository's memory cannot be used. The operator's log says why.";

const idIn = (named: string) => named.replaceAll("`", "").toLowerCase();

const originOf = (kind: "command" | "dismissal", { comment, pull }: Situation) => ({
  kind,
  label: `a command on #${pull.number}`,
  url: comment.url,
  by: comment.author,
});

export const dismiss: Command = ([named = "", ...words], situation) => {
  const { comment, record, findings, subjects = [] } = situation;
  const id = idIn(named);
  const reason = shorten(oneLine(words.join(" ")), 300);
  if (!id || !reason)
    return "Give the ID of a finding or a note, and a reason, as in `/trialrun dismiss 0123456789 It is meant`.";
  const finding = findings.find((known) => known.id === id);
  // Every failure of one stage has the same ID.
  if (finding?.kind === "build-failure" || finding?.kind === "start-failure")
    return "That cannot be dismissed: nothing is tried while the app does not start.";
  const subject =
    subjects.find((known) => known.id === id) ?? (finding && { id, subject: "finding" as const, text: finding.title });
  if (!subject) return `No finding ${code(id, 40)} has blocked this pull request, and no note on it has that ID.`;
  const others = record.dismissed.filter((each) => each.id !== id);
  const dismissed = { ...subject, reason, origin: originOf("dismissal", situation) };
  return {
    dismissed: [...others, { id, by: comment.author, reason }].slice(-maxDismissals),
    teach: (memory) => withoutRejectedRules(withDismissed(memory, dismissed)),
  };
};

export const remember: Command = (_, situation) => {
  const rule = ruleAskedFor(situation.comment.body, originOf("command", situation));
  return typeof rule === "string" ? rule : { teach: (memory) => withRule(memory, rule), reply: rememberedNotice(rule) };
};

export const forget: Command = ([named = ""], { record, memory, subjects = [] }) => {
  if (!named) return "Give the ID of a rule, a dismissal or a guard. `/trialrun rules` lists them.";
  // A login's id holds its name, which may have capitals.
  const id = named.includes(":") ? named.replaceAll("`", "") : idIn(named);
  if (!memory) return memoryIsOut;
  const dismissed = record.dismissed.filter((each) => each.id !== id);
  if (forgetting(memory, id) || dismissed.length < record.dismissed.length)
    return { dismissed, teach: (old) => forgetting(old, id) ?? old };
  // A document's rule is known only from the notes that cite it.
  if (subjects.some(({ rule }) => rule === id)) return { teach: (old) => withoutDeclaredRule(old, id) };
  return `Nothing is remembered as ${code(id, 40)}. \`/trialrun rules\` lists what is.`;
};

export const rules: Command = (_, { memory }) => (memory ? { reply: memoryListing(memory) } : memoryIsOut);
