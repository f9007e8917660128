import { expect, test } from "vitest";
import { isFlag, isScript } from "./model-code.ts";

const specs = [{ name: "web", isMain: true, programs: { todo: "node todo.js" } }];

test.for([
  "node todo.js",
  "node todo.js add 'milk; eggs' --due=2026-01-01",
  'node todo.js add "two words"',
  'node todo.js edit ${id} --title="après ${id}"',
])("%s is a call of the project's program", (run) => expect(isScript({ run }, specs)).toBe(false));

test.for([
  "cat todo.js",
  "node todo.jsx",
  "node todo.js; rm data",
  "node todo.js\nrm data",
  "node todo.js > todo.js",
  'node todo.js "$(rm data)"',
  "node todo.js `rm data`",
  "node todo.js ${id:-$(rm data)}",
])("%j is a script", (run) => expect(isScript({ run }, specs)).toBe(true));

test("a flag is a switch or a flag's word, and never steers the runtime", () => {
  const flags = { NEW_CART: "true", FEATURES: "cart,points" };
  const others = { DATABASE_URL: "other", FLAGS: "-r ./x", NODE_DEBUG: "1", HTTPS_PROXY: "0", PATH: "on" };
  expect(Object.fromEntries(Object.entries({ ...flags, ...others }).filter(isFlag))).toEqual(flags);
});
