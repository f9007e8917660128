import { createRequire } from "node:module";
import { Language, Parser, type Tree } from "web-tree-sitter";

export type Grammar = "javascript" | "typescript" | "tsx" | "python" | "go" | "java" | "ruby";

/** The named nodes but comments, in the order of the text. As numbers, they are cheap to hand to another thread. */
export interface FlatTree {
  /** For each node: its parent's index, its type, its role, its start and its end. */
  cells: Int32Array;
  /** What the types and the roles index. */
  names: (string | null)[];
  hasError: boolean;
}

export const cellsPerNode = 5;

/** Nothing if it takes too long. */
export type ParseFlat = (grammar: Grammar, source: string) => Promise<FlatTree | undefined>;

const maxParseMs = 10_000;

interface Loaded {
  parser: Parser;
  /** By the id of a type. */
  isWanted: boolean[];
}

const loaded = new Map<Grammar, Promise<Loaded>>();
let runtime: Promise<void> | undefined;

export const grammarFile = (grammar: Grammar): string =>
  createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);

interface Emscripten {
  HEAP32: Int32Array;
  getValue(address: number, type: string): number;
  setValue(address: number, value: number, type: string): void;
}

/** Each step of a cursor moves it through Emscripten's accessors, which look at the name of the type at length. */
async function startRuntime(): Promise<void> {
  const module: Partial<Emscripten> = {};
  await Parser.init(module);
  const { HEAP32, getValue, setValue } = module;
  if (!HEAP32 || !getValue || !setValue) return;
  // The heap is replaced when it grows.
  const heap = () => module.HEAP32 as Int32Array;
  module.getValue = (address, type) => (type === "i32" ? (heap()[address >> 2] as number) : getValue(address, type));
  module.setValue = (address, value, type) => {
    if (type === "i32") heap()[address >> 2] = value;
    else setValue(address, value, type);
  };
}

async function load(grammar: Grammar): Promise<Loaded> {
  runtime ??= startRuntime();
  await runtime;
  const language = await Language.load(grammarFile(grammar));
  const isWanted = Array.from(language.types, (type, id) => language.nodeTypeIsNamed(id) && !type?.endsWith("comment"));
  return { parser: new Parser().setLanguage(language), isWanted };
}

export const parseHere: ParseFlat = async (grammar, source) => {
  if (!loaded.has(grammar)) loaded.set(grammar, load(grammar));
  const { parser, isWanted } = (await loaded.get(grammar)) as Loaded;
  const deadline = Date.now() + maxParseMs;
  parser.reset();
  const tree = parser.parse(source, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) return undefined;
  try {
    return flatten(tree, isWanted);
  } finally {
    tree.delete();
  }
};

/** Each question to a tree is a call into WebAssembly, so each is asked once. */
function flatten(tree: Tree, isWanted: boolean[]): FlatTree {
  const { types, fields } = tree.language;
  const { descendantCount, hasError } = tree.rootNode;
  const cells = new Int32Array(cellsPerNode * descendantCount);
  const names = new Map<string | null, number>();
  const indexOf = (name: string | null) => names.get(name) ?? names.set(name, names.size).size - 1;
  const cursor = tree.walk();
  let [count, parent] = [0, -1];
  do {
    const type = cursor.nodeTypeId;
    // An error has no place among the grammar's types.
    if (isWanted[type] ?? true) {
      const at = cellsPerNode * count++;
      cells[at] = parent;
      cells[at + 1] = indexOf(types[type] || "ERROR");
      cells[at + 2] = indexOf(fields[cursor.currentFieldId] ?? null);
      cells[at + 3] = cursor.startIndex;
      cells[at + 4] = cursor.endIndex;
      if (cursor.gotoFirstChild()) {
        parent = count - 1;
        continue;
      }
    }
    while (!cursor.gotoNextSibling() && cursor.gotoParent()) parent = cells[cellsPerNode * parent] as number;
  } while (parent >= 0);
  cursor.delete();
  return { cells: cells.slice(0, cellsPerNode * count), names: [...names.keys()], hasError };
}
