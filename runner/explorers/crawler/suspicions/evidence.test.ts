import { expect, test } from "vitest";
import { signsOfChange } from "./evidence.ts";

const page = (...lines) => ({ url: "http://localhost/", text: lines.join("\n") });

test("a sign leaves out times and ids, which a replay would not show again", () => {
  const [sign] = signsOfChange(page("Notes"), page("Notes", "Saved at 10:42:07 as 9f8e7d6c5b"));
  expect(sign).toEqual({ text: "Saved at" });
});

test("a line that is gone and a new order are signs too", () => {
  expect(signsOfChange(page("Pear", "Apple"), page("Pear"))).toEqual([{ noText: "Apple" }]);
  expect(signsOfChange(page("Pear", "Apple"), page("Apple", "Pear"))).toEqual([{ text: "Apple Pear" }]);
});
