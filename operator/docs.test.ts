import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { specSchema, statusSchema } from "../crds/pull-request-run.ts";
import { watchSpecSchema } from "../crds/watched-repository.ts";

const page = ["operator", "github"]
  .map((name) => readFileSync(new URL(`../docs/${name}.md`, import.meta.url), "utf8"))
  .join();

/** A group of keys counts as documented when it is named as a whole, or when each of its keys is. */
function undocumented(schema: z.ZodObject, prefix = ""): string[] {
  return Object.entries(schema.shape).flatMap(([key, child]) => {
    if (page.includes(`\`${prefix}${key}\``)) return [];
    const group = child instanceof z.ZodPrefault ? child.unwrap() : child;
    return group instanceof z.ZodObject ? undocumented(group, `${prefix}${key}.`) : [prefix + key];
  });
}

test("the docs name every field of the resources", () => {
  expect(undocumented(specSchema)).toEqual([]);
  expect(undocumented(watchSpecSchema)).toEqual([]);
  expect(undocumented(statusSchema.omit({ observedGeneration: true, conditions: true }))).toEqual([]);
});
