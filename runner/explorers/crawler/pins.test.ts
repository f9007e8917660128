import { expect, test } from "vitest";
import { withPinsAsPasswords } from "./pins.ts";

const field = (key, maxlength = "") => ({ kind: "text", type: "text", name: "", key, limits: { maxlength } });
const boxes = Array(4).fill(field("", "1"));

test.each([
  ["a lone field", [field("userPin")], "", 1],
  ["a field for each digit", boxes, "Enter your PIN", 4],
  ["a puzzle", boxes, "Guess the word", 0],
  ["an address", [field("street"), field("city"), field("pin_code")], "PIN code", 0],
  ["a word that only holds the letters", [field("shipping")], "", 0],
])("the passwords in %s", (_, fields, text, count) => {
  expect(withPinsAsPasswords(fields, text).filter(({ type }) => type === "password")).toHaveLength(count);
});
