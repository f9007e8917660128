import { stripVTControlCharacters } from "node:util";

/** A place that a stack trace or a compiler names. Both numbers count from 1. */
export interface Frame {
  name: string;
  line: number;
  column?: number;
}

const keptAtEachEnd = 128 * 1024;
const maxLineLength = 600;

const python = /^\s*File "(?<name>[^"]+)", line (?<line>\d+)/;

/** Only shapes that mean a failure: many loggers put a file and line before each message. */
const formats = [
  // V8 and the JVM
  /^\s*at .*?\((?<name>.+?):(?<line>\d+)(?::(?<column>\d+))?\)(?: \{|,)?\s*$/,
  /^\s*at (?:async )?(?<name>[^(].*?):(?<line>\d+):(?<column>\d+)(?: \{|,)?\s*$/,
  // Node's heading of an uncaught error, which is all that a syntax error gets
  /^(?<name>(?:file:\/\/)?\/.+\.[cm]?[jt]sx?):(?<line>\d+)$/,
  // tsc
  /^(?<name>\S.*?)\((?<line>\d+),(?<column>\d+)\): error/,
  // tsc --pretty, esbuild, gcc, javac
  /^\s*(?<name>[^\s:]+):(?<line>\d+)(?::(?<column>\d+))?(?: - error|: (?:fatal )?error|:?$)/i,
  // Go's compiler and its panics
  /^(?<name>[^\s:]+\.go):(?<line>\d+):(?<column>\d+): /,
  /^\t(?<name>.+\.go):(?<line>\d+) \+0x/,
  // Rust
  /(?:^\s*--> |panicked at )(?<name>[^\s:]+):(?<line>\d+):(?<column>\d+)/,
  // Ruby
  /^\s*(?:from )?(?<name>[^\s:]+\.rb):(?<line>\d+):in /,
  python,
];

/** Trace by trace, each from the frame nearest the throw. */
export function framesIn(text: string): Frame[] {
  const kept =
    text.length > 2 * keptAtEachEnd ? `${text.slice(0, keptAtEachEnd)}\n${text.slice(-keptAtEachEnd)}` : text;
  // JSON loggers put a whole trace on one line.
  const unescaped = stripVTControlCharacters(kept).replace(/\\t/g, "\t").replace(/\\"/g, '"');
  const frames: Frame[] = [];
  let tracebackStart = 0;
  for (const whole of unescaped.split(/\r?\n|\\n|"(?=\}|,")/)) {
    const row = whole.slice(0, maxLineLength);
    if (row.includes("Traceback (most recent call last)")) tracebackStart = frames.length;
    const format = formats.find((candidate) => candidate.test(row));
    const { name, line, column } = format?.exec(row)?.groups ?? {};
    if (!name || !(Number(line) >= 1 && Number.isSafeInteger(Number(line)))) continue;
    const frame = { name, line: Number(line), column: Number(column) || undefined };
    frames.splice(format === python ? tracebackStart : frames.length, 0, frame);
  }
  return frames;
}
