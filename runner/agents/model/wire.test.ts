import { expect, test } from "vitest";
import { bodyOf, callsIn } from "./wire.ts";

const made = (input, more = {}) => ({ function: { name: "read", arguments: input }, ...more });

test.each([
  ['{"path":"a"}', { path: "a" }],
  [{ path: "a" }, { path: "a" }],
  ["", {}],
  ['{"path":"a', undefined],
])("the arguments %j are read as %j", (sent, input) => {
  expect(callsIn({ tool_calls: [made(sent)] }, 0)).toMatchObject([{ name: "read", input }]);
});

test("a flood of calls is cut short, and missing ids differ across turns", () => {
  const message = { tool_calls: Array(50).fill(made("{}")) };
  const ids = [0, 1].flatMap((turn) => callsIn(message, turn).map(({ id }) => id));
  expect(ids).toHaveLength(16);
  expect(new Set(ids).size).toBe(16);
});

test("a call that is written out is found among prose", () => {
  const content = 'Sure!\n```json\n{"call": {"tool": "read", "arguments": {"path": "a"}}}\n```';
  expect(callsIn({ content }, 0)).toMatchObject([{ name: "read", input: { path: "a" } }]);
});

test.each([null, "", "It looks good.", "} {", '{"call": 3}', '{"call": {"tool": "re'])(
  "%j holds no call",
  (content) => {
    expect(callsIn({ content, tool_calls: [] }, 0)).toEqual([]);
  },
);

test("a server gets back what it attached, and never arguments that it could not parse", () => {
  const [call] = callsIn({ tool_calls: [made("{oops", { id: "a", extra_content: { signature: "s" } })] }, 0);
  const turns = [{ calls: [{ ...call, result: "No." }], extras: { reasoning_content: "Hm." } }];
  expect(bodyOf({ instructions: "", opening: "", tools: [], turns }, "functions").messages.slice(2)).toMatchObject([
    { reasoning_content: "Hm.", tool_calls: [{ ...made("{}"), id: "a", extra_content: { signature: "s" } }] },
    { role: "tool", tool_call_id: "a", content: "No." },
  ]);
});
