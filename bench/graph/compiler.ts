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

/** What the compiler says of one function. Each place is `file:line`. */
export interface Answer {
  /** An editor's "Find all references", without declarations, imports, exports, types, comments and assignments. */
  references: string[];
  /** Without the references that name a library's member, such as each `Map.get` for a `get`, and followed through literals, destructuring and other names. */
  callers: string[];
}

/** What TypeScript's language service knows of a repository. */
export class Compiler {
  /** The TypeScript files that the tsconfig takes in, by their path in the repository. */
  readonly files = new Map<string, ts.SourceFile>();
  readonly #service: ts.LanguageService;
  readonly #dir: string;
  readonly #checker: ts.TypeChecker;
  /** By the file and the offset of the function whose type they have. */
  readonly #callees = new Multimap<string, ts.Node>();

  constructor(dir: string, tsConfigFilePath: string, isTracked: (path: string) => boolean) {
    const project = new Project({ tsConfigFilePath });
    this.#dir = dir;
    this.#checker = project.getTypeChecker().compilerObject;
    this.#service = project.getLanguageService().compilerObject;
    for (const file of project.getProgram().compilerObject.getSourceFiles()) {
      const path = relative(dir, file.fileName);
      if (/\.[cm]?tsx?$/.test(path) && !file.isDeclarationFile && isTracked(path)) this.files.set(path, file);
    }
    for (const node of [...this.files.values()].flatMap(nodesIn)) {
      const callee = calleeOf(node);
      if (callee) this.#noteCallee(callee);
    }
  }

  functions(): Subject[] {
    return [...this.files].flatMap(([file, source]) =>
      nodesIn(source)
        .flatMap((node) => nameOfFunction(node) ?? [])
        .map((name) => ({ name: name.getText(), file, line: lineOf(name), offset: name.getStart() })),
    );
  }

  ask({ file, offset }: Subject): Answer {
    const start = tokenAt(this.files.get(file) as ts.SourceFile, offset);
    const names = new Set([start]);
    const [direct = [], ...further] = Array.from(names, (name) => {
      const found = this.#referencesTo(name);
      const passesOn = found.filter((one) => this.#isShorthandFor(one, names));
      for (const next of [...passesOn, ...found.flatMap((one) => boundBy(one) ?? [])]) names.add(next);
      return [...passesOn, ...found.filter(isUse)];
    });
    const own = [...direct, ...further.flat()].filter((name) => !this.#isOfLibrary(name));
    const placesOf = (nodes: ts.Node[]) => [...new Set(nodes.map((node) => `${this.#pathOf(node)}:${lineOf(node)}`))];
    return { references: placesOf(direct), callers: placesOf([...own, ...this.#callees.get(`${file} ${offset}`)]) };
  }

  #referencesTo(name: ts.Node): ts.Node[] {
    const symbols = this.#service.findReferences(name.getSourceFile().fileName, name.getStart()) ?? [];
    return symbols
      .flatMap(({ references }) => references)
      .flatMap(({ fileName, textSpan }) => {
        const source = this.files.get(relative(this.#dir, fileName));
        return source ? tokenAt(source, textSpan.start) : [];
      })
      .filter((token) => ts.isMemberName(token) || ts.isStringLiteralLike(token) || isKeyword(token));
  }

  /** `{ save }` is also listed where it only declares the same property, with some other function. */
  #isShorthandFor({ parent }: ts.Node, names: Set<ts.Node>): boolean {
    const value = ts.isShorthandPropertyAssignment(parent) && this.#checker.getShorthandAssignmentValueSymbol(parent);
    if (!value) return false;
    const { declarations = [] } = value.flags & ts.SymbolFlags.Alias ? this.#checker.getAliasedSymbol(value) : value;
    return declarations.some((one) => names.has(ts.getNameOfDeclaration(one) ?? one));
  }

  /** References end where a function gets another name, as in `const keep = save`. Its type goes on. */
  #noteCallee(callee: ts.Node): void {
    const type = this.#checker.getNonNullableType(this.#checker.getTypeAtLocation(callee));
    for (const declaration of type.getSymbol()?.declarations ?? []) {
      const name = nameOfFunction(isFunctionLiteral(declaration) ? declaration.parent : declaration);
      const named = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
      if (name) this.#callees.add(`${this.#pathOf(name)} ${name.getStart()}`, named);
    }
  }

  #isOfLibrary(name: ts.Node): boolean {
    const declarations = this.#checker.getSymbolAtLocation(name)?.declarations ?? [];
    return declarations.length > 0 && declarations.every((one) => this.#pathOf(one).includes("node_modules/"));
  }

  #pathOf(node: ts.Node): string {
    return relative(this.#dir, node.getSourceFile().fileName);
  }
}

const lineOf = (node: ts.Node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

function nodesIn(source: ts.SourceFile): ts.Node[] {
  const nodes: ts.Node[] = [source];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

const isFunctionLiteral = (node: ts.Node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);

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
    isFunctionLiteral(node.initializer);
  return (isDeclared || isAssigned) && node.name && ts.isMemberName(node.name) ? node.name : undefined;
}

function isUse(name: ts.Node): boolean {
  const { parent } = name;
  const isMember = ts.isPropertyAccessExpression(parent) && parent.name === name;
  if ((!isMember && isDeclaredBy(parent, name)) || ts.findAncestor(name, isOutsideOfCode)) return false;
  const whole = isMember ? parent : name;
  const isExtended = ts.isPropertyAccessExpression(whole.parent) && isAssignedTo(whole.parent);
  return !isAssignedTo(whole) && !isExtended && !ts.isExportAssignment(whole.parent);
}

/** The local name that destructuring gives a property. */
function boundBy(property: ts.Node): ts.Node | undefined {
  const { parent } = property;
  const isTaken = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === property;
  return isTaken && ts.isIdentifier(parent.name) ? parent.name : undefined;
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
