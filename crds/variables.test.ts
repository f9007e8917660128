import { expect, test } from "vitest";
import { variablesIn, withLiteralsEscaped } from "./variables.ts";

test("text that only looks like a variable is escaped, and a saved one or the shell's own is left", () => {
  const steps = withLiteralsEscaped([
    { request: "POST /notes", json: { text: "${HOME} ${id}" }, save: { id: "json.id" } },
    { request: "GET /notes/${id}" },
    { run: "echo ${HOME}", stdin: "${HOME} $${id}" },
  ]);
  expect(steps).toEqual([
    { request: "POST /notes", json: { text: "$${HOME} $${id}" }, save: { id: "json.id" } },
    { request: "GET /notes/${id}" },
    { run: "echo ${HOME}", stdin: "$${HOME} $${id}" },
  ]);
  expect(variablesIn(steps[0])).toEqual([]);
});
