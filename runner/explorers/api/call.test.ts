import { expect, test } from "vitest";
import { bareCall, toStep } from "./call.ts";
import { newRoute } from "./route.ts";

const call = bareCall(newRoute("POST", "/links/:id"));

test("an address from the docs is sent as one at example.com", () => {
  const body = { targets: ["https://user@docs.test:8443/a?b"] };
  expect(toStep({ ...call, params: { id: "${link1}" }, query: [["next", "http://docs.test/c"]], body }, {})).toEqual({
    request: "POST /links/${link1}?next=http%3A%2F%2Fexample.com%2Fc",
    json: { targets: ["https://example.com/a?b"] },
  });
});

test("a stranger's request has none of the user's headers", () => {
  const auth = { authorization: "Bearer ${token}" };
  expect(toStep(call, auth).headers).toEqual(auth);
  expect(toStep({ ...call, anonymous: true }, auth)).toEqual({ request: "POST /links/1", anonymous: true });
});
