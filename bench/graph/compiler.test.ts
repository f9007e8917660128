import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { compare, rate } from "./comparison.ts";
import { Compiler } from "./compiler.ts";

const code = `export function total() {}
total();
[1].map(total);
type Total = typeof total;
export { total as sum };
const useCart = () => ({ total });
const { total: renamed } = useCart();
renamed();
export const sizes: Partial<Map<string, number>> = { get: () => 1 };
new Map().get(1);
`;

it("counts calls and uses, follows another name, and leaves out types, exports and a library's members", async () => {
  const dir = await realpath(await mkdtemp(join(tmpdir(), "bench-graph-")));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFile(join(dir, "a.ts"), code);
  await writeFile(join(dir, "tsconfig.json"), JSON.stringify({ compilerOptions: { lib: ["es2015"], types: [] } }));
  const compiler = new Compiler(dir, join(dir, "tsconfig.json"), () => true);
  const functions = Object.fromEntries(compiler.functions().map((one) => [one.name, one]));

  expect(Object.keys(functions)).toEqual(["total", "useCart", "get"]);
  const { references, callers } = compiler.ask(functions.total);
  expect(references.sort()).toEqual(["a.ts:2", "a.ts:3", "a.ts:6"]);
  expect(new Set(callers)).toEqual(new Set([...references, "a.ts:8"]));
  expect(compiler.ask(functions.get)).toEqual({ references: ["a.ts:10"], callers: [] });
});

it("pools places, and averages over the functions that have any", () => {
  const comparisons = [compare({}, ["a", "b", "c"], ["a", "b", "c", "x"]), compare({}, ["d"], []), compare({}, [], [])];
  expect(rate(comparisons, "missed")).toMatchObject({ pooled: 0.75, mean: 0.5 });
  expect(rate(comparisons, "extra")).toMatchObject({ pooled: 0.75, mean: 0.75 });
});
