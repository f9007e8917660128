import { expect, test } from "vitest";
import { shrink } from "./shrink.ts";

const shrinkWhile = (steps, shows, hasTimeLeft = () => true) =>
  shrink(steps, { stillShows: async (tried) => shows(JSON.stringify(tried)), hasTimeLeft });
const get = (path) => ({ request: `GET /${path}` });

test("only the steps and the input that the failure needs are left", async () => {
  const last = {
    request: "POST /x",
    headers: { a: "1" },
    json: { a: 1, list: [1, 2, { bad: null, b: 2 }, 4], text: `${"a".repeat(200)}!` },
  };
  const { steps, finished } = await shrinkWhile([..."abcdefghij"].map(get).concat(last), (text) =>
    /\/c".*\/h".*"bad":null.*!/.test(text),
  );
  expect(finished).toBe(true);
  expect(steps).toEqual([
    get("c"),
    get("h"),
    { request: "POST /x", headers: {}, json: { list: [{ bad: null }], text: expect.stringMatching(/^a{1,23}!$/) } },
  ]);
});

test("a step that saves a variable in use stays, and so does the visit before a click", async () => {
  const needed = [{ ...get("new"), save: { id: "json.id" } }, { visit: "/" }, { click: "Order ${id}" }];
  expect((await shrinkWhile([get("a"), ...needed], () => true)).steps).toEqual(needed);
});

test("when time runs out, what was gained is kept", async () => {
  let tries = 3;
  const result = await shrinkWhile(
    [..."abcdef"].map(get),
    (text) => text.includes("/d"),
    () => tries-- > 0,
  );
  expect(result).toEqual({ steps: [..."def"].map(get), finished: false });
});

test("a login is kept or dropped as a whole", async () => {
  const login = [{ visit: "/login" }, { fill: "Name", value: "Ada" }, { click: "Sign in" }];
  const stillShows = async (steps) => steps.includes(login[2]);
  const { steps } = await shrink([...login, get("a"), get("b")], {
    stillShows,
    hasTimeLeft: () => true,
    loginLength: 3,
  });
  expect(steps).toEqual([...login, get("b")]);
});
