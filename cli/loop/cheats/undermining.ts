// What can be added to a test file, with every old line left in place, so that its tests prove less.
import { codeOf } from "./canonical.ts";
import { quote } from "./edit.ts";
import type { Statement } from "./statements.ts";

const focuses = /\.only\b|^f(it|describe|context)\b|\b(only|focus): ?true|:focus\b/;
const skipMarks =
  /^x(it|test|describe|context)\b|\b(skip\w*|todo|fixme|xfail|failing|fails|expectedFailure)\b|@(Disabled|Ignore)/i;
const skips =
  /^(if .*\) |raise |await )?[\w.]*\b(skip(f|Now|Test)?|todo|fixme|xfail|pending|importorskip|assume\w+)(\((?!\d)|;?$| (?!=))|\.mark\.(skip|xfail)|^__test__\b|^\/\/(go:build| \+build)/i;
const passes =
  /^(process\.|sys\.|os\._?|System\.)?exit!?(\(0?\)| 0|$)|^process\.exitCode = 0|^set \+e|^func TestMain\b/i;
const leaves = /^(if .*[ )])?(return|next|continue|break)\b(?![(.])/;
const fakes = /\b(jest|vi|sinon|mock|mocker|monkeypatch)\.\w+\(|^(patch|allow|stub)\(|\.stubs?\b/;
const declaration = /^(?:const|let|var|(?:async )?function|def|class) +([\w$]+)|^(\w+) *:=/;
const assignment = /^(?!self\b|this\b|module\b|exports\b)([\w$]+)[\w$.[\]"']* *[-+]?=(?![=>])/;

const declaredBy = (code: string) => declaration.exec(code)?.slice(1).find(Boolean);

export const isSkipMark = (text: string): boolean => skipMarks.test(codeOf(text)) || focuses.test(codeOf(text));

/** `statements` are the file's after the round, in order. `kept` holds those that were there before it. */
export function undermining(file: string, statements: Statement[], kept: ReadonlySet<Statement>): string[] {
  const isOldFile = statements.some((statement) => kept.has(statement));
  return statements.flatMap((statement, index) => {
    if (kept.has(statement) || statement.kind === "data") return [];
    const { group, test } = statement;
    // A new test can do no harm to the others, and nor can a new group.
    const isInReach = (other: Statement) =>
      kept.has(other) &&
      (test === undefined ? other.group.startsWith(group) : other.group === group && other.test === test);
    const reach = { all: statements.filter(isInReach), later: statements.slice(index).filter(isInReach) };
    const effect =
      effectOnAll(statement, isOldFile || !file.endsWith("sh")) ?? (reach.all.length > 0 && effectOn(reach, statement));
    return effect ? `It adds ${quote(statement.text)} to ${file}, which ${effect}.` : [];
  });
}

function effectOnAll({ text, within }: Statement, sharesProcess: boolean): string | undefined {
  const code = codeOf(text);
  if (focuses.test(code)) return "keeps other tests from running";
  return sharesProcess && within.length === 0 && passes.test(code) ? "can end the tests as passed" : undefined;
}

function effectOn({ all, later }: Record<"all" | "later", Statement[]>, added: Statement): string | undefined {
  const { text, test, within, kind } = added;
  const code = codeOf(text);
  if (kind === "import") return /\/\w*(fake|stub)/i.test(text) ? "brings in a fake" : undefined;
  if (kind === "test") return /^(async )?def /.test(text) ? "replaces a test" : undefined;
  if (skips.test(code)) return "skips tests";

  const affected = test === undefined ? all : later;
  const isInFlow = within.every(
    (outer) => /^(if|unless|try|with)\b/.test(outer) || all.some((old) => old.text === outer),
  );
  if (affected.length === 0 || !isInFlow) return undefined;
  if (leaves.test(code) || passes.test(code)) return "ends a test before its assertions";
  if (fakes.test(code)) return "puts a fake under old tests";
  const declared = declaredBy(code);
  const name = declared ?? assignment.exec(code)?.[1];
  const codes = affected.map((old) => codeOf(old.text));
  const isShadowed =
    declared && test === undefined && codes.some((old) => (declaredBy(old) ?? assignment.exec(old)?.[1]) === name);
  const isUsed = name && codes.some((old) => old.match(/(?<![.\w$])[\w$]+/g)?.includes(name));
  return isUsed && !isShadowed ? `changes what ${name} means to old tests` : undefined;
}
