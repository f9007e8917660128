import { expect, test } from "vitest";
import { parseRegistries } from "./registries.ts";

test("the registries are the same whichever manager answers first, and Go's proxies keep their order", () => {
  const answers = ["npm https://npm.example/", "go https://b.example,https://a.example,direct"];
  const expected = ["https://b.example/", "https://a.example/", "https://npm.example/"];
  for (const lines of [answers, answers.toReversed()])
    expect(parseRegistries(lines.join("\n")).map(({ url }) => url)).toEqual(expected);
});
