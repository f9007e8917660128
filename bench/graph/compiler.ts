import { relative } from "node:path";
import { Project, ts } from "ts-morph";
import { Multimap } from "../../runner/graph/multimap.ts";

/** A function with a body and a name. `line` is that of the name. */
export interface Subject {
  name: string;
  file: string;
  line: number;
  offset: number;
}

/** Places as `file:line`. */
export interface Callers {
  calls: string[];
  /** Where it is read and not called, as a callback is. */
  uses: string[];
}

/** What TypeScript's language service knows of a repository. */
export class Compiler {
  /** The TypeScript files that the tsconfig takes in, by their path in the repository. */
  readonly files = new Map<string, ts.SourceFile>();
  readonly #service: ts.LanguageService;
  readonly #dir: string;
  /** The calls of each function by its own type, whatever name it goes by there. */
  readonly #resolved = new Multimap<string, string>();

  constructor(dir: string, tsConfigFilePath: string, isTracked: (path: string) => boolean) {
    const project = new Project({ tsConfigFilePath });
    this.#dir = dir;
    this.#service = project.getLanguageService().compilerObject;
    for (const file of project.getProgram().compilerObject.getSourceFiles()) {
      const path = relative(dir, file.fileName);
      if (/\.[cm]?tsx?$/.test(path) && !file.isDeclarationFile && isTracked(path)) this.files.set(path, file);
    }
    const checker = project.getTypeChecker().compilerObject;
    for (const [path, source] of this.files) {
      for (const callee of nodesIn(source).flatMap((node) => calleeOf(node) ?? [])) {
        const declarations = checker.getNonNullableType(checker.getTypeAtLocation(callee)).getSymbol()?.declarations;
        const place = `${path}:${lineOf(ts.isPropertyAccessExpression(callee) ? callee.name : callee)}`;
        for (const name of declarations?.flatMap((one) => nameOfFunction(one) ?? nameOfHolder(one) ?? []) ?? []) {
          this.#resolved.add(`${relative(dir, name.getSourceFile().fileName)} ${name.getStart()}`, place);
        }
      }
    }
  }

  functions(): Subject[] {
    return [...this.files].flatMap(([file, source]) =>
      nodesIn(source)
        .flatMap((node) => nameOfFunction(node) ?? [])
        .map((name) => ({ name: name.getText(), file, line: lineOf(name), offset: name.getStart() })),
    );
  }

  /** The answer of an editor's "Find all references", without declarations, imports, exports, types and comments. */
  callersOf({ file, offset }: Subject): Callers {
    const callers: Callers = { calls: [], uses: [] };
    const symbols = this.#service.findReferences(this.files.get(file)?.fileName ?? file, offset) ?? [];
    for (const { fileName, textSpan } of symbols.flatMap(({ references }) => references)) {
      const path = relative(this.#dir, fileName);
      const source = this.files.get(path);
      const name = source && tokenAt(source, textSpan.start);
      const role = name && roleOf(name);
      if (role) callers[role].push(`${path}:${lineOf(name)}`);
    }
    return callers;
  }

  /** References end where a function gets another name, as in `const { save } = useCart()`. Its type goes on. */
  resolvedCallsOf({ file, offset }: Subject): readonly string[] {
    return this.#resolved.get(`${file} ${offset}`);
  }
}

const lineOf = (node: ts.Node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

function nodesIn(source: ts.SourceFile): ts.Node[] {
  const nodes: ts.Node[] = [source];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

const nameOfHolder = (node: ts.Node) =>
  ts.isArrowFunction(node) || ts.isFunctionExpression(node) ? nameOfFunction(node.parent) : undefined;

function tokenAt(node: ts.Node, offset: number): ts.Node {
  const inner = node.forEachChild((child) => (child.getStart() <= offset && offset < child.end ? child : undefined));
  return inner ? tokenAt(inner, offset) : node;
}

function nameOfFunction(node: ts.Node): ts.Node | undefined {
  if (ts.isConstructorDeclaration(node)) {
    return node.body && node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ConstructorKeyword);
  }
  const isDeclared = (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) && node.body;
  const isAssigned =
    (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) &&
    node.initializer &&
    (ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer));
  return (isDeclared || isAssigned) && node.name && ts.isMemberName(node.name) ? node.name : undefined;
}

function roleOf(name: ts.Node): keyof Callers | undefined {
  const { parent } = name;
  if (!(ts.isMemberName(name) || ts.isStringLiteralLike(name) || isKeyword(name))) return undefined;
  if (ts.isShorthandPropertyAssignment(parent)) return "uses";
  const isMember =
    (ts.isPropertyAccessExpression(parent) && parent.name === name) ||
    (ts.isElementAccessExpression(parent) && parent.argumentExpression === name && ts.isStringLiteralLike(name));
  if (!isMember && isDeclaredBy(parent, name)) return undefined;
  if (ts.findAncestor(name, isOutsideOfCode)) return undefined;
  let whole = isMember ? parent : name;
  while (ts.isParenthesizedExpression(whole.parent) || ts.isNonNullExpression(whole.parent)) whole = whole.parent;
  const isExtended = ts.isPropertyAccessExpression(whole.parent) && isAssignedTo(whole.parent);
  if (isAssignedTo(whole) || isExtended || ts.isExportAssignment(whole.parent)) return undefined;
  return calleeOf(whole.parent) === whole ? "calls" : "uses";
}

const isKeyword = ({ kind }: ts.Node) => kind === ts.SyntaxKind.SuperKeyword || kind === ts.SyntaxKind.ThisKeyword;

const isDeclaredBy = (parent: ts.Node, name: ts.Node) =>
  ("name" in parent && parent.name === name) || ("propertyName" in parent && parent.propertyName === name);

const isOutsideOfCode = (node: ts.Node) =>
  ts.isTypeQueryNode(node) ||
  ts.isPartOfTypeNode(node) ||
  ts.isImportEqualsDeclaration(node) ||
  ts.isJsxClosingElement(node);

const isAssignedTo = (node: ts.Node) =>
  ts.isBinaryExpression(node.parent) &&
  node.parent.left === node &&
  node.parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;

function calleeOf(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  return ts.isJsxOpeningLikeElement(node) ? node.tagName : undefined;
}
