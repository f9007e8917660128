import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { chartValuesSchema } from "./values.ts";

const read = (name: string) => parse(readFileSync(new URL(`../../charts/trialrun/${name}`, import.meta.url), "utf8"));
const schema = read("values.schema.json");
const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });

/** Each schema below this one, with a way to put a value in its place within the whole. */
function* placesIn(node, path = "", wrap = (value) => value) {
  yield { node, path, wrap };
  for (const [key, child] of Object.entries(node.properties ?? {})) {
    // Helm's own.
    if (path || key !== "global") yield* placesIn(child, `${path}.${key}`, (value) => wrap({ [key]: value }));
  }
  if (node.items) yield* placesIn(node.items, `${path}[]`, (value) => wrap([value]));
  if (node.additionalProperties) yield* placesIn(node.additionalProperties, `${path}.*`, (value) => wrap({ a: value }));
  for (const choice of node.anyOf ?? node.oneOf ?? []) yield* placesIn(choice, path, wrap);
}
const places = [...placesIn(schema)];

test("the defaults are valid, and every key that is required has one", () => {
  expect(chartValuesSchema.safeParse(read("values.yaml")).error).toBeUndefined();
  expect(ajv.validate(schema, read("values.yaml"))).toBe(true);
});

test("the chart's schema refuses a misspelt key at every level", () => {
  const validate = ajv.compile(schema);
  const groups = places.filter(({ node }) => node.properties);
  const lenient = groups.filter(
    ({ wrap }) =>
      validate(wrap({ misspelt: 1 })) ||
      !validate.errors.some(({ params }) => params.additionalProperty === "misspelt"),
  );
  expect(lenient.map(({ path }) => path)).toEqual([]);
  expect(groups.map(({ path }) => path)).toEqual(
    expect.arrayContaining([
      ".tolerations[]",
      ".previews.httpRoute.parentRefs[]",
      ".networkPolicy.from.pull[].ipBlock",
    ]),
  );
});

test("no value takes just anything, under which a misspelt key could hide", () => {
  const untyped = places.filter(({ node }) => !(node.type ?? node.anyOf ?? node.oneOf ?? node.enum));
  expect(untyped.map(({ path }) => path)).toEqual([]);
});

test("the operator's resources take any real resource, and no misspelt one", () => {
  const takes = (name: string) => ajv.validate(schema, { resources: { limits: { [name]: 1 } } });
  expect(["cpu", "ephemeral-storage", "hugepages-2Mi", "acme.example/dongle"].every(takes)).toBe(true);
  expect(["cpus", "memroy"].some(takes)).toBe(false);
});
