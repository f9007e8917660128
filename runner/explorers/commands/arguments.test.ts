import { expect, test } from "vitest";
import { kindOfValue } from "./arguments.ts";
import { readOption } from "./help-options.ts";

test.each([
  ["-in string  the file to read", "file"],
  ["-f string  output file", "other"],
  ["--sort <value>  what to order by", "other"],
  ["--profile NAME  whose settings", "other"],
  ["--limit <value>  at most", "number"],
])("%s takes: %s", (entry, kind) => {
  expect(kindOfValue(readOption(entry))).toBe(kind);
});
