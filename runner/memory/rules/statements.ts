import { type Passage, passagesOf } from "./passages.ts";

/** A rule as a file states it. */
export interface Statement {
  text: string;
  line?: number;
  paths?: string[];
  forbid?: string[];
}

const anyOf = (words: string) => words.trim().split(/\s+/).join("|").replaceAll("_", " ");
const having = (words: string) => new RegExp(`\\b(${anyOf(words)})\\b`, "i");
const opening = (words: string) => new RegExp(`(^|[.:;!,—–] | - )(please |we )?(${anyOf(words)}) `, "i");

const demands = having(`must should(n['’]t)? shall forbidden prohibited banned disallowed not_allowed`);
const commands = opening(`never always do_not don['’]t avoid prefer favou?r only_use`);
const imperative = opening(`
  use(?!_cases?) no keep write follow ensure make put place name return throw raise wrap validate handle log document define
  declare import export include treat store pass call check add implement apply limit split extract reuse catch
  sanitize escape require flag reject mark group organi[sz]e separate minimi[sz]e maintain leave provide create
  prefix sort test mock cover preserve match stick`);

/** Sections on how to get the project going, or how to take part in it. */
const aboutProcess = having(`
  install(ation|ing)? set_?-?up setting_up getting_(started|help) quick_?start prerequisites commands running
  deploy(ment|ing)? releas(e|es|ing) publishing commits? committing branch(es|ing)? git pull_requests? PRs? issues?
  submitting reporting bug_reports? feature_requests? licen[cs]e conduct community questions contact troubleshooting
  thanks acknowledge?ments table_of_contents (how|ways)_to_contribute communication tone persona`);
const listsRules = having(`
  rules conventions style guidelines standards practices constraints policy naming invariants dos don['’]?ts`);
const describes = having(`
  structure layout overview stack dependencies features files folders directories examples? resources references links`);
const explains = /^(why|benefits|advantages|pros|background|history)\b/i;

/** What no diff can break: things to run, and dealings with people. */
const isChore = [
  /\b(run|execute|install|clone|fork|rerun|re-run)\b[^.`]{0,40}(`|\b(tests?|lint\w*|locally|repo\w*|server|dependencies)\b)/i,
  /^(use )?`(npm|npx|pnpm|yarn|bun|pip|uv|poetry|cargo|make|just|docker|git|go|cd|brew|\.\/)[^`]*`/i,
  having(`
    commit_messages? conventional_commits (your|a|the|each|every|all)_(PRs?|pull_requests?|branch|fork) force.push
    (open|file|create|submit)_an?_(new_)?issue before_(committing|pushing|submitting|opening) sign(ed)?.off CLA rebase
    ask_(the_user|for|first|before) the_user's_(request|requirements) apologi[sz]e you_are_an? thank feel_free
    we_welcome keep_(your_)?(responses|answers) follow_(the_)?user`),
];

/** Headings that say nothing of when a rule holds. */
const isGeneric = (heading: string) =>
  heading
    .replace(
      /\b(rules?|conventions?|styles?|guide(line)?s?|standards?|practices|principles|notes|instructions)\b/gi,
      "",
    )
    .replace(/\b(cod(e|ing)|general|key|core|best|hard|important|critical|our|project|team|and|quality)\b/gi, "")
    .replace(/\b(we|follow|these|the|following|please|organi[sz]ation|formatting|must|to)\b/gi, "")
    .replace(/\b(dos?|don['’]?ts|house|review|development|contributing|agents?|claude|md|logging|for)\b/gi, "")
    .search(/\p{L}/u) < 0;

/** An item under one of these names what is not to be done. */
const forbidding =
  /^((things|what) (to avoid|not to do)|avoid|never( do)?|do not|don['’]?ts?|anti-?patterns|forbidden):?$/i;

/** `guide`: rules among other prose. `rules`: little else. `topic`: the same, and only for what its title names. */
export type Genre = "guide" | "rules" | "topic";

/** The passages of a document that tell how code is to be written. */
export function statementsIn(markdown: string, genre: Genre): Statement[] {
  const { title = "", passages } = passagesOf(markdown);
  const holdsOnlyRules = genre !== "guide" || listsRules.test(title);
  return passages
    .filter((passage) => isRule(passage, holdsOnlyRules))
    .map((passage) => ({
      text: inContext(passage, genre === "topic" || forbidding.test(title) ? title : ""),
      line: passage.line,
    }));
}

function isRule({ text, headings, leads, isItem, isLead }: Passage, holdsOnlyRules: boolean): boolean {
  const whole = [...leads, text].join(" ");
  const nearest = headings.at(-1) ?? "";
  if (isLead || text.endsWith("?") || isChore.some((chore) => chore.test(whole))) return false;
  if (headings.some((heading) => aboutProcess.test(heading)) || explains.test(nearest)) return false;
  if (isItem && forbidding.test(nearest)) return true;
  const words = whole.replace(/`[^`]*`/g, "CODE");
  const length = words.split(" ").length;
  if (length > 1 && (demands.test(words) || commands.test(words))) return true;
  if (text.endsWith(":")) return false;
  const isListed = listsRules.test(nearest) || (holdsOnlyRules && !describes.test(nearest));
  if (isItem && isListed && length > 2) return true;
  // The wording of other languages is not known here, so their lists are taken as they are.
  if (/(?!\p{ASCII})\p{L}/u.test(words)) return isItem && words.length > 12;
  const isOrder = length > 1 && [words, text].some((part) => imperative.exec(part)?.index === 0);
  const isAmongRules = isListed || headings.some((heading) => listsRules.test(heading));
  return isOrder && (isItem || isAmongRules || / instead of /.test(words));
}

/** With the words that it hangs from, since those may turn it round or limit it. */
function inContext({ text, headings, leads }: Passage, title: string): string {
  const above = [title, ...headings];
  const isTurned = forbidding.test(above.at(-1) ?? "");
  const topic = above.slice(0, isTurned ? -1 : undefined).findLast((heading) => !isGeneric(heading));
  const labels = [...(topic ? [topic.replace(/^[\d.]+ /, "")] : []), ...leads.filter((lead) => !isGeneric(lead))];
  const turn = isTurned && !commands.test(text) && !/^(no|not)\b/i.test(text) ? "Never: " : "";
  const start = labels.map((label) => (/[.:!]$/.test(label) ? `${label} ` : `${label}: `)).join("");
  return `${start}${turn}${text.replace(/:$/, ".")}`;
}
