import { execa } from "execa";
import { expect, test } from "vitest";
import { fillCommand, resolveStep, savedValue } from "./variables.ts";

const hostile = `a'b"c $(echo no) \`echo no\`; * \\ ü`;

test.each([
  ["bare", "printf %s ${value}", hostile],
  ["in double quotes", 'printf %s "<${value}>"', `<${hostile}>`],
  ["in single quotes", "printf %s '<${value}>'", `<${hostile}>`],
  ["after closed and escaped quotes", `printf %s "it's"\\'\${value}`, `it's'${hostile}`],
  ["beside the shell's own variables", "own=1; printf %s ${own}'$${value}'", "1${value}"],
])("a value from the app reaches a command as text: %s", async (_, written, printed) => {
  const { command, env } = fillCommand(written, new Map([["value", hostile]]));
  expect((await execa("/bin/sh", ["-c", command], { env })).stdout).toBe(printed);
});

test("a variable is encoded in a path, whole as a link, and keeps its type in JSON", () => {
  const variables = new Map(Object.entries({ id: 7, name: "a/b c", link: "/orders/7?tab=1" }));
  expect(
    resolveStep(
      { request: "PUT /u/${name}", json: { id: "${id}", label: "#${id}" }, headers: { x: "${id}" } },
      variables,
    ),
  ).toEqual({
    request: "PUT /u/a%2Fb%20c",
    json: { id: 7, label: "#7" },
    headers: { x: "7" },
  });
  expect(resolveStep({ visit: "${link}" }, variables)).toEqual({ visit: "/orders/7?tab=1" });
});

test("save reads JSON paths and headers, and nothing that a reply does not hold", () => {
  const reply = { status: 201, headers: { location: "/a" }, text: '{"items":[{"id":0}]}', truncated: false };
  const sources = ["json.items[0].id", "json.items.0.id", "headers.Location", "status", "json.constructor", "json.a.b"];
  expect(sources.map((source) => savedValue(source, { reply }))).toEqual([0, 0, "/a", 201, undefined, undefined]);
});
