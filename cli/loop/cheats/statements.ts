import { parseJson } from "../../../lib/json.ts";
import { dialectOf } from "../../../runner/graph/read/dialects.ts";
import { parse, type Syntax } from "../../../runner/graph/read/syntax.ts";
import { canonical, codeOf, contentOf, isString } from "./canonical.ts";

/** One statement of a test file, without the statements inside it. A row of a table of cases is one too. */
export interface Statement {
  /** Equal when it says the same under the same conditions. The names of tests are no part of it. */
  key: string;
  text: string;
  /** The text of each statement around it, but for plain groups of tests. */
  within: string[];
  /** The test that it is in, or that it opens. */
  test?: string;
  /** The groups and classes around it, each with a line end after it. */
  group: string;
  /** `test`: it opens one. `data`: it is no code. */
  kind?: "test" | "import" | "data";
}

const blocks = /^(statement_block|block|class_body|constructor_body|do_block|then|else)$/;
const wrappers = /^(statement_list|body_statement|block_body)$/;
const lists = /^(array|list|literal_value)$/;
const tableIntro = /\b(each|for|parametrize|\w*cases|tests|table|examples|scenarios|range|of|in)\b/i;
const assertion = /\b(assert|expect|require\.|should)/i;
const testCall = /^(await\s+)?(\w+\.)?([xf]?(it|test|describe|suite|context|specify|scenario)|Run)\b/;
const plainGroup =
  /^(RSpec\.|test\.)?(describe|suite|context)\b(?!\.)[^,]*(,\s*(async\s*)?(function\s*)?\(\)\s*(=>)?\s*)?…\)?;?$/;
const imports =
  /^(import|from \S+ import|package|require(_relative)?)\b(?!\.)|^(const|let|var) [^=]+= (require\(|await import\()[^()]*\)[\w.]*;?$/;
const script = /\.(sh|bash|bats|php|rs|cs|kt|swift|exs?|lua|pl|feature|hurl|http)$/;

export async function statementsOf(path: string, source: string, renamed: Map<string, string>): Promise<Statement[]> {
  const dialect = dialectOf(path);
  const parsed = dialect && !dialect.markup ? await parse(dialect.grammar, source) : undefined;
  const kind = parsed || script.test(path) ? undefined : "data";
  const plain = (text: string): Statement => ({
    key: text.replace(/\s+/g, " ").trim(),
    text,
    within: [],
    group: "",
    kind,
  });
  if (!parsed) return partsOf(path, source).map(plain);
  const constraints = source.match(/^\/\/(go:build| \+build).*/gm) ?? [];
  return [...constraints.map(plain), ...flatten(parsed.root.children, { context: "", within: [], group: "" }, renamed)];
}

/** Of a file that is not parsed: the parts to which more can be added without changing what they ask. */
function partsOf(path: string, source: string): string[] {
  if (path.endsWith(".snap")) return source.split(/^(?=exports\[)/m);
  if (script.test(path)) return source.split("\n").filter((line) => !/^\s*(#(?!\[)|\/\/|$)/.test(line));
  return [JSON.stringify(parseJson(source)) ?? source];
}

type Around = Pick<Statement, "within" | "test" | "group"> & { context: string };

function flatten(nodes: Syntax[], around: Around, renamed: Map<string, string>): Statement[] {
  return nodes.flatMap((node): Statement[] => {
    if (wrappers.test(node.type)) return flatten(node.children, around, renamed);
    // A docstring, or "use strict".
    if (node.type === "expression_statement" && node.children.every(isString)) return [];
    const title = titleOf(node);
    const inner = new Map<Syntax, Syntax[]>();
    const standIn = (child: Syntax, parent: Syntax) => {
      if (child === title?.node) return title.kind;
      const isBody = title && parent.type === "arrow_function" && child.role === "body";
      if (blocks.test(child.type) || isTable(child, node)) inner.set(child, child.children);
      else if (isBody) inner.set(child, [child]);
      return inner.has(child) ? "…" : undefined;
    };
    const own = canonical(node, { standIn, renamed });
    const text = textWithout(node, [...inner.keys()]);
    const test = title ? [around.test, title.text].filter(Boolean).join(" › ") : around.test;
    const isGroup = title !== undefined && plainGroup.test(text.replace(title.node.text, ""));
    const key = `${around.context}${own}`;
    const { within } = around;
    const group =
      isGroup || /^class/.test((node.field("definition") ?? node).type) ? `${around.group}${text}\n` : around.group;
    const nested = [...inner.values()].flatMap((statements, index) => {
      const inside = isGroup ? around : { context: `${key} ${index} `, within: [...within, text], test };
      return flatten(statements, { ...inside, group }, renamed);
    });
    const kind = title ? "test" : imports.test(text) ? "import" : undefined;
    return isGroup ? nested : [{ key, text, within, test, group: around.group, kind }, ...nested];
  });
}

/** A list of cases, to which a row may be added. A list in an assertion is an expected value. */
function isTable(list: Syntax, statement: Syntax): boolean {
  if (!lists.test(list.type) || list.children.length === 0) return false;
  const intro = codeOf(statement.before(list));
  return tableIntro.test(intro) && !assertion.test(intro) && !statement.type.endsWith("element");
}

/** The node that names a test or a group of them, and the part of that name by which a runner finds it. */
function titleOf(statement: Syntax): { node: Syntax; text: string; kind: string } | undefined {
  const definition = statement.field("definition") ?? statement;
  const name = /^(function_(definition|declaration)|method(_declaration)?)$/.test(definition.type)
    ? definition.field("name")
    : undefined;
  if (name) {
    const kind = /^[Tt]est|^Example/.exec(name.text)?.[0] ?? (/@\w*Test\b/.test(statement.before(name)) && "test");
    return kind ? { node: name, text: name.text, kind } : undefined;
  }
  if (!testCall.test(statement.text)) return undefined;
  let call: Syntax | undefined = statement;
  while (call && !call.field("arguments")) call = call.children[0];
  const [first] = call?.field("arguments")?.children ?? [];
  const isName = first && (isString(first) || /constant|scope_resolution/.test(first.type));
  return isName ? { node: first, text: contentOf(first), kind: "title" } : undefined;
}

function textWithout({ text, start }: Syntax, holes: Syntax[]): string {
  const edges = [start, ...holes.flatMap((hole) => [hole.start, hole.end])].map((edge) => edge - start);
  const kept = edges.flatMap((edge, index) => (index % 2 === 0 ? text.slice(edge, edges[index + 1]) : []));
  return kept.join("…").replace(/\s+/g, " ");
}
