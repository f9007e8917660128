import { type ParserPlugin, parse } from "@babel/parser";
import type { Position } from "../scripts/text-lines.ts";

/** A line that does something when it runs. */
export interface CodeLine {
  /** The line ran if the code at this position did. */
  witness: Position;
  inFunction: boolean;
  /** The most that it does: wait for something, call or assign, or only declare. */
  effect: "waits" | "acts" | "declares";
}

export interface Outline {
  code: Map<number, CodeLine>;
  /** Each line without its comments. */
  bareLines: string[];
}

interface SyntaxNode {
  type: string;
  loc: { start: Position; end: Position };
  [child: string]: unknown;
}

/** TypeScript's nodes are types, except for these. */
const runtimeTypeScript =
  /^TS(As|Satisfies|NonNull|Instantiation)Expression$|^TS(TypeAssertion|Enum\w+|Module\w+|ParameterProperty|ExportAssignment)$/;
/** They hold code and are none: a line with only their punctuation does not count. */
const containers = /^(Program|BlockStatement|ClassBody|TSModuleBlock|EmptyStatement|JSX(Closing\w+|EmptyExpression))$/;
const functions = /Function(Declaration|Expression)$|Method$/;
const declaredFunctions = /^FunctionDeclaration$|Method$/;
const texts = /^(TemplateElement|JSXText)$/;
const actions =
  /^(Call|OptionalCall|New|Assignment|Update|TaggedTemplate)Expression$|^(Throw|While|DoWhile|For)Statement$/;

/** Nothing when the text does not parse. */
export function outline(path: string, text: string): Outline | undefined {
  const language: ParserPlugin[] = /\.([cm]?ts|vue|svelte)$/.test(path) ? ["typescript"] : ["typescript", "jsx"];
  try {
    const { program, comments } = parse(text, {
      sourceType: "unambiguous",
      errorRecovery: true,
      attachComment: false,
      allowAwaitOutsideFunction: true,
      plugins: [...language, "decorators", "decoratorAutoAccessors"],
    });
    const code = new Map<number, CodeLine>();
    visit(program as unknown as SyntaxNode, false, code, text.split("\n"));
    return { code, bareLines: withoutSpans(text, comments ?? []).split("\n") };
  } catch {
    return undefined;
  }
}

function visit(node: SyntaxNode, inFunction: boolean, code: Map<number, CodeLine>, lines: string[]): void {
  if (isTypeOnly(node)) return;
  const { start, end } = node.loc;
  if (texts.test(node.type)) {
    // The lines of a long text run when its beginning does.
    for (let line = start.line + 1; line <= end.line; line += 1) {
      const part = lines[line - 1]?.slice(0, line === end.line ? end.column : undefined);
      if (part?.trim() && !code.has(line)) code.set(line, { witness: start, inFunction, effect: "declares" });
    }
    return;
  }
  if (containers.test(node.type)) {
    if (node.type.startsWith("JSX")) return;
  } else {
    const entry = firstStatementOfDeclaredFunction(node);
    const line = code.get(start.line) ?? { witness: entry ?? start, inFunction, effect: "declares" };
    if (node.type === "AwaitExpression") line.effect = "waits";
    else if (actions.test(node.type) && line.effect === "declares") line.effect = "acts";
    code.set(start.line, line);
  }
  for (const child of childrenOf(node)) visit(child, inFunction || functions.test(node.type), code, lines);
}

/** Compilers hoist a function's name to where the module loads, so its first line is judged by its body. */
function firstStatementOfDeclaredFunction(node: SyntaxNode): Position | undefined {
  const declared = isNode(node.declaration) ? node.declaration : node;
  if (!declaredFunctions.test(declared.type) || !isNode(declared.body)) return undefined;
  return childrenOf(declared.body).find((child) => !isTypeOnly(child) && !/Directive|Function/.test(child.type))?.loc
    .start;
}

function isTypeOnly(node: SyntaxNode): boolean {
  if (node.declare === true || node.importKind === "type" || node.exportKind === "type") return true;
  if (node.type === "ClassProperty" && !node.value && !node.decorators) return true;
  if (isNode(node.declaration)) return isTypeOnly(node.declaration);
  return node.type.startsWith("TS") && !runtimeTypeScript.test(node.type);
}

const isNode = (value: unknown): value is SyntaxNode =>
  typeof value === "object" && value !== null && "type" in value && "loc" in value;

/** In the order of the text. */
function childrenOf(node: SyntaxNode): SyntaxNode[] {
  return Object.values(node)
    .flat()
    .filter(isNode)
    .sort(({ loc: { start: a } }, { loc: { start: b } }) => a.line - b.line || a.column - b.column);
}

function withoutSpans(text: string, spans: { start?: number | null; end?: number | null }[]): string {
  let bare = "";
  for (const { start, end } of spans)
    bare += text.slice(bare.length, start ?? 0) + blanked(text.slice(start ?? 0, end ?? 0));
  return bare + text.slice(bare.length);
}

const blanked = (text: string) => text.replace(/[^\n]/g, " ");

/** Markup with all but its scripts blanked out, so that positions stay the same. */
export function scriptsOf(markup: string): string {
  let scripts = "";
  const tags = /<script\b([^<>]*)>/gi;
  const lowerCase = markup.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  for (let tag = tags.exec(markup); tag; tag = tags.exec(markup)) {
    const end = lowerCase.indexOf("</script", tags.lastIndex);
    if (end < 0) break;
    const isData = /\btype=(?!["']?(module|text\/javascript))/i.test(tag[1] ?? "");
    if (!isData) scripts += blanked(markup.slice(scripts.length, tags.lastIndex)) + markup.slice(tags.lastIndex, end);
    tags.lastIndex = end;
  }
  return scripts;
}
