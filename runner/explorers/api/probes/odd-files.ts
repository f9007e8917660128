import type { FilePart } from "../../../../crds/step.ts";
import { nonAscii } from "./odd-values.ts";

export interface OddFile {
  /** Completes "upload". */
  name: string;
  /** What goes in the field, in place of a plain file. */
  make(plain: FilePart): FilePart[];
  /** People send this every day, so it is as valid as the plain one. */
  isOrdinary?: boolean;
  isSentTwice?: boolean;
}

const named = (rename: (name: string) => string) => (plain: FilePart) => [{ ...plain, file: rename(plain.file) }];

const withText = (edit: (content: string) => string) => (plain: FilePart) => [
  plain.encoding ? plain : { ...plain, content: edit(plain.content) },
];

/** More than one read from a socket gives. */
const largeLength = 70_000;

/** The likeliest to do harm first. */
export const oddFiles: OddFile[] = [
  { name: "a file with spaces in its name", make: named((name) => `my copy (1) ${name}`), isOrdinary: true },
  { name: "a file whose name is not ASCII", make: named((name) => `${nonAscii} ${name}`), isOrdinary: true },
  { name: "a file with signs in its name", make: named((name) => `100% a&b+c's #1 [d] ${name}`) },
  { name: "the same file twice", make: (plain) => [plain], isSentTwice: true },
  { name: "an empty file", make: ({ file }) => [{ file, content: "" }] },
  { name: "a form with no file chosen", make: () => [{ file: "", content: "" }] },
  { name: "a form with no file field", make: () => [] },
  { name: "a large file", make: withText((content) => `${content.padEnd(largeLength, content)}\nThat is all\n`) },
  { name: "text that is not ASCII", make: withText((content) => content.replace(/\n$/, ` ${nonAscii}\n`)) },
  { name: "bytes that are not text", make: ({ file }) => [{ file, content: "//4AgA==", encoding: "base64" }] },
  { name: "two files at once", make: (plain) => [plain, { ...plain, file: `other-${plain.file}` }] },
  { name: "a file whose name has no ending", make: named((name) => name.replace(/\..*/, "")) },
  { name: "a file with several dots in its name", make: named((name) => `v1.2.${name}`), isOrdinary: true },
  { name: "a file with its name in capitals", make: named((name) => name.toUpperCase()) },
  { name: "a hidden file", make: named((name) => `.${name}`) },
  { name: "a file from a folder", make: named((name) => `folder/${name}`) },
  { name: "a file with a long name", make: named((name) => name.padStart(200, "a")) },
];
