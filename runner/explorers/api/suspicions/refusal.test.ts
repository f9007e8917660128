import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { Change } from "../../change.ts";
import type { Ground, Suspicion, Tour } from "../../explorer.ts";
import type { Answer } from "../answer.ts";
import { bareCall } from "../call.ts";
import { Prober } from "../prober.ts";
import { newRoute } from "../route.ts";
import { suspectRefusal } from "./refusal.ts";

function answer(status: number, json: object): Answer {
  const flags = { isAccepted: status < 400, isDenied: status === 401, isPage: false, calledOut: false };
  return { status, firstStatus: status, json, text: JSON.stringify(json), headers: {}, truncated: false, ...flags };
}

/** What is raised when base accepts a note, and head refuses it after a change from one line to another. */
function verdictOn(
  before: string,
  after: string,
  status: number,
  error: string,
  code: object = { head: "", base: "" },
) {
  const raised: Suspicion[] = [];
  const change = new Change(createTwoFilesPatch("app.js", "app.js", `${before}\n`, `${after}\n`));
  const prober = new Prober({ suspect: (one) => raised.push(one) } as unknown as Tour, { change } as Ground);
  const call = { ...bareCall(newRoute("POST", "/notes", { code })), body: { title: "tupude", kind: "memo" } };
  const steps = [{ request: "POST /notes" }];
  suspectRefusal(prober, { call, steps, head: answer(status, { error }), base: answer(201, {}), hasFailed: false });
  return raised.map(({ intent }) => (intent ? "difference" : "finding")).join();
}

test.each([
  ["a body that is no longer parsed", "app.use(json());", "app.use(text());", 400, "title is required"],
  ["a test that is turned round", "if (!title) refuse();", "if (title) refuse();", 400, "title is required"],
  ["a lookup that no longer matches", "id === Number(key)", "id === key", 404, "not found"],
])("%s is a finding", (_, before, after, status, error) => {
  expect(verdictOn(before, after, status, error)).toBe("finding");
});

test.each([
  ["a new message", "", "refuse(`${name} is too plain`);", 400, "title is too plain"],
  ["a lower bound", "const MAX = 80;", "const MAX = 5;", 400, "bad title"],
  ["a choice that is withdrawn", 'kinds = ["memo", "todo"]', 'kinds = ["todo"]', 400, "bad kind"],
  ["a field that is now required", "if (due && !ok(due))", "if (!ok(due))", 400, "due is required"],
  ["a schema from a library", "", "z.object(shape).parse(body);", 422, "Required"],
  ["a status by its name", "", "w.WriteHeader(http.StatusNotFound)", 404, ""],
  ["a status as a constant", "", "abort(HTTPStatus.GONE)", 410, ""],
  ["a new login", "app.use(notes);", "app.use(guard, notes);", 401, "who are you"],
  ["a switch", "mount();", "if (process.env.NOTES) mount();", 404, "not found"],
])("%s is a difference", (_, before, after, status, error) => {
  expect(verdictOn(before, after, status, error)).toBe("difference");
});

test("nothing is raised for a route that head no longer declares", () => {
  expect(verdictOn("post();", "", 404, "not found", { base: "" })).toBe("");
});
