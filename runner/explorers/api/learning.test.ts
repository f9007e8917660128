import { expect, test } from "vitest";
import { Random } from "../random.ts";
import type { Answer } from "./answer.ts";
import { learnFrom } from "./learning.ts";
import { fieldsOf, newRoute } from "./route.ts";
import { sampleFields } from "./samples.ts";

function bodyAfter(...refusals: unknown[]) {
  const route = newRoute("POST", "/things");
  for (const json of refusals) learnFrom({ json, text: JSON.stringify(json) } as Answer, route);
  return sampleFields(fieldsOf(route), new Random("1"));
}

const text = expect.any(String);

test.each([
  ["a sentence", { error: "name and price are required" }, { name: text, price: 12 }],
  ["a list of choices", { error: "kind must be one of: memo, todo" }, { kind: "memo" }],
  ["a range", { error: "stars must be an integer between 3 and 5" }, { stars: 3 }],
  [
    "a length",
    { message: '"code" length must be at least 9 characters long' },
    { code: expect.stringMatching(/^.{9}$/) },
  ],
  ["ajv", { message: "body must have required property 'title'" }, { title: text }],
  ["Django", { starts: ["Date has wrong format. Use YYYY-MM-DD."] }, { starts: "2031-03-14" }],
  ["Go", { error: "Field validation for 'Title' failed on the 'required' tag" }, { title: text }],
  ["zod", { issues: [{ path: ["rows", 0, "n"], expected: "number", received: "undefined" }] }, { rows: [{ n: 2 }] }],
  ["pydantic", { detail: [{ loc: ["body", "size"], msg: "Input should be 'S' or 'M'" }] }, { size: "S" }],
])("a body is learnt from %s", (_, refusal, body) => {
  expect(bodyAfter(refusal)).toEqual(body);
});

test("a complaint that comes again gets another type, and a field that is not allowed is left out", () => {
  const vague = { error: "invalid weight" };
  expect(bodyAfter(vague, vague)).toEqual({ weight: 2 });
  expect(bodyAfter(vague, { error: '"weight" is not allowed' })).toEqual({});
});

test("a refusal tells that a route wants a file, or that it reads no multipart body", () => {
  const route = newRoute("POST", "/notes", { body: { properties: { title: {} } } });
  learnFrom({ text: "No file uploaded" }, route);
  expect(route.upload).toEqual({ fields: [], kinds: [] });
  learnFrom({ text: "title is required" }, route);
  expect(route.upload).toBeUndefined();
});
