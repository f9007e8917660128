import { expect, test } from "vitest";
import { z } from "zod";
import { keyTables } from "./keys.ts";

test("a key without a description is refused, at any depth", () => {
  const item = z.union([z.string(), z.object({ size: z.int() })]);
  const schema = z.object({ boxes: z.record(z.string(), z.array(item)).describe("By name"), lid: z.boolean() });
  expect(() => keyTables([{ title: "Shelf", schema }])).toThrow("Shelf: add .describe() to boxes.NAME[].size, lid.");
});

test("a schema that has a section is linked to, and listed once", () => {
  const box = z.object({ size: z.enum(["small", "large"]).default("small").describe("Of the *whole* box") });
  const shelf = z.object({ top: box.describe("The highest"), rest: z.array(box).optional().describe("The others.") });
  const page = keyTables([
    { title: "Shelf", schema: shelf },
    { title: "A box", schema: box },
  ]).join("\n");
  expect(page.split("\n").filter((line) => line.startsWith("| `"))).toEqual([
    "| `top` | [A box](#a-box), required | The highest. |",
    "| `rest` | list of [A box](#a-box) | The others. |",
    "| `size` | `small` or `large` | Of the \\*whole\\* box. Default: `small`. |",
  ]);
});
