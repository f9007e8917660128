import { expect, test } from "vitest";
import { z } from "zod";
import { signatureOf } from "./signature.ts";
import { Misuse, tool } from "./tool.ts";

const toolOf = (shape) => tool("try", "Tries.", z.strictObject(shape), () => "Done.");

test("a pattern is told in words and checked by us, and a field may be named like a keyword", async () => {
  const { parameters, use } = toolOf({
    pattern: z
      .string()
      .regex(/^GET .+/)
      .max(20)
      .describe("A request"),
  });
  expect(parameters.properties).toEqual({ pattern: { type: "string", description: "A request. Matches ^GET .+" } });
  expect(await use({ pattern: "GET /" })).toBe("Done.");
  await expect(use({ pattern: "/" })).rejects.toThrow(Misuse);
});

test("a signature shows every field, and each description once", () => {
  const label = z.string().describe("A label");
  const { parameters } = toolOf({
    steps: z.array(
      z.union([z.strictObject({ click: label }), z.strictObject({ hover: label, json: z.unknown().optional() })]),
    ),
    env: z.record(z.string(), z.int()).optional(),
    result: z.union([z.enum(["held", "broken"]), z.literal(0)]),
  });
  expect(signatureOf(parameters)).toBe(
    '{"steps": Array<{"click": string /* A label */} | {"hover": string, "json"?: any}>, "env"?: Record<string, integer>, "result": "held" | "broken" | 0}',
  );
});
