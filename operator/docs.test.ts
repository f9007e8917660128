import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { specSchema, statusSchema } from "../crds/pull-request-run.ts";
import { chartValuesSchema } from "./chart-values.ts";

const page = readFileSync(new URL("../docs/operator.md", import.meta.url), "utf8");

/** A group of keys counts as documented when it is named as a whole, or when each of its keys is. */
function undocumented(schema: z.ZodObject, prefix = ""): string[] {
  return Object.entries(schema.shape).flatMap(([key, child]) => {
    if (page.includes(`\`${prefix}${key}\``)) return [];
    return child instanceof z.ZodObject ? undocumented(child, `${prefix}${key}.`) : [prefix + key];
  });
}

test("docs/operator.md names every Helm value", () => {
  expect(undocumented(chartValuesSchema.omit({ global: true }))).toEqual([]);
});

test("docs/operator.md names every field of the resource", () => {
  expect(undocumented(specSchema)).toEqual([]);
  expect(undocumented(statusSchema.omit({ observedGeneration: true, conditions: true }))).toEqual([]);
});
