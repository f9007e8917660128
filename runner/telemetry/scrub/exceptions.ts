import { shorten } from "../../../lib/text.ts";
import { type Frame, framesIn } from "../../reach/location/frames.ts";
import { isDependency, type Repository } from "../../reach/scripts/repository.ts";
import type { RawException } from "../recording.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A frame in base's own code. */
export interface OwnFrame {
  file: string;
  /** Absent when the frame is in a script that was compiled from the file. */
  line?: number;
  function?: string;
}

export interface ExceptionShape {
  /** Such as "TypeError: Cannot read properties of null (reading 'total')". */
  text: string;
  /** From the one nearest the throw. */
  frames: OwnFrame[];
}

const maxFrames = 30;
const gap = "…";

/** What runtimes and databases say in their errors, which a project's own code need not have. */
const errorWords = new Set(
  `a access address allowed already an and argument arguments assignment at attribute be because bounds by call callable
  called can cannot class closed column connect connection constraint convert could deadlock defined denied dereference
  does division duplicate end error exceeded exist exists expected failed field file for foreign found from function got
  has in index input int integer invalid invoke is iterable json key length limit list literal lock map maximum memory
  method missing must nan nil no none nonetype not null number object of on operand or out permission pointer properties
  property range read reading refused relation required reset runtime set setting size slice stack str string
  subscriptable such supported syntax table the timed timeout to token too type undefined unexpected unique unknown
  unsupported valid value violates was with zero econnrefused econnreset etimedout enoent`.split(/\s+/),
);

/** Nothing when the stack has no frame in the repository. */
export function exceptionShape(
  { type = "", message = "", stack }: RawException,
  words: Vocabulary,
  repository: Repository,
): ExceptionShape | undefined {
  const rows = stack.split("\n");
  const frames = framesIn(stack)
    .filter(({ name }) => !name.startsWith("node:") && !isDependency(name))
    .slice(0, maxFrames)
    .flatMap((frame) => {
      const row = rowOf(frame, rows);
      const path = pathOf(frame, row);
      const named = repository.named(path);
      const file = named ?? (/\.[cm]?js$/.test(path) ? repository.likelySourceOf(path) : undefined);
      const name = functionIn(row);
      const line = named && frame.line < 100_000 ? frame.line : undefined;
      return file ? [{ file, line, function: name && words.has(name) ? name : undefined }] : [];
    });
  if (frames.length === 0) return undefined;
  const name = /\w*$/.exec(type.slice(-100))?.[0] ?? "";
  const kind = /^([A-Z][A-Za-z]{0,50})?(Error|Exception)$/.test(name) || words.has(name) ? name : "";
  return { text: [kind, scrubMessage(message, words)].filter(Boolean).join(": "), frames };
}

/** Keeps the words that the code or a runtime wrote. Whatever was put between them goes. */
function scrubMessage(message: string, words: Vocabulary): string {
  const isKnown = (word: string) => /^\D+$/.test(word) && (words.has(word) || errorWords.has(word.toLowerCase()));
  const line = message.slice(0, 500).trim().split("\n")[0] ?? "";
  // Quotes hold data, unless they hold one name from the code.
  const unquoted = line.replace(/(?<!\w)(["'`])(.*?)\1(?!\w)/g, (all, _, inner) => (isKnown(inner) ? all : gap));
  const tokens = unquoted.split(/\s+/).map((token) => {
    const word = /^[("'`]{0,2}(\w+(?:'t)?)[)"'`]{0,2}[.,:;!?]?$/.exec(token)?.[1];
    return word && isKnown(word.replace("'t", "")) ? token : gap;
  });
  const kept = tokens.filter((token, index) => token !== gap || tokens[index - 1] !== gap).join(" ");
  return kept === gap ? "" : shorten(kept, 160);
}

/** The row of the stack that names the frame's function. */
function rowOf({ name, line }: Frame, rows: string[]): string {
  const index = rows.findIndex((row) => row.includes(`${name}:${line}`) || row.includes(`${name}", line ${line},`));
  return (rows[name.endsWith(".go") ? index - 1 : index] ?? "").slice(0, 300).trim();
}

/** Java names a file without its folder, so only the package tells a library's from the project's. */
function pathOf({ name }: Frame, row: string): string {
  const qualified = name.endsWith(".java") ? /^at (?:\S*\/)?([\w.$<>]+)\(/.exec(row)?.[1] : undefined;
  if (qualified) return [...qualified.split(".").slice(0, -2), name].join("/");
  return name.replaceAll("\\", "/").replace(/^file:\/\//, "");
}

/** Its bare name, as V8, the JVM, Python, Ruby and Go write it. */
function functionIn(row: string): string | undefined {
  const patterns = [
    /^at .*?(\w+)(?: \[as \w+\])? ?\(/,
    /, in (\w+)$/,
    /:in [`'][^']*?(\w+)[?!]?'/,
    /\.(\w+)\([^()]*\)$/,
  ];
  return patterns.map((pattern) => pattern.exec(row)?.[1]).find(Boolean);
}
