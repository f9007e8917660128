import { expect, test } from "vitest";
import { Random } from "../random.ts";
import { fill } from "./filling.ts";

test("an odd upload has an awkward name, and still the ending that the field accepts", () => {
  const field = { kind: "file", key: "table", name: "Table", selector: "#table", limits: { accept: ".csv" } };
  const nameIn = (manner) => fill([{ head: field, base: field }], manner, new Random("1")).steps[0].file;
  expect(nameIn("plausible")).toMatch(/^[a-z]+\.csv$/);
  expect(nameIn("odd")).toMatch(/%.*日本語.*\.csv$/);
});
