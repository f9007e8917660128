import { expect, test } from "vitest";
import { takesOf } from "./take.ts";

const sight = (step, kind, blocked = false) => ({ observation: { step, blocked }, failures: kind ? [{ kind }] : [] });
const recording = (...sights) => ({ env: {}, mocks: {}, loginLength: 0, sights });
const stepsOf = (...args) => takesOf(...args).map(({ steps }) => steps);
const unmet = "broken-expectation";

test("a miss on the way is left out, a request keeps its effect, and the last failure is the point", () => {
  const wandering = recording(
    sight({ click: "No such button" }, unmet, true),
    sight({ request: "POST /cart", expect: { status: 201 } }, unmet),
    sight({ expect: { text: "1 item" } }, unmet),
    sight({ visit: "/help" }),
  );

  expect(stepsOf([wandering], true)).toEqual([[{ request: "POST /cart" }, { expect: { text: "1 item" } }]]);
  expect(stepsOf([wandering], false)).toEqual([[{ request: "POST /cart" }, { visit: "/help" }]]);
});

test("a crash before a restart is replayed, whatever the model concludes", () => {
  const [crash, calm, last] = ["/crash", "/calm", "/last"].map((visit) => ({ visit }));
  const recordings = [recording(sight(crash, "crash")), recording(sight(calm)), recording(sight(last))];

  expect(stepsOf(recordings, false)).toEqual([[crash], [last]]);
});

test("a login or a wait alone is no investigation", () => {
  expect(takesOf([recording(sight({ wait: "1s" }))], false)).toEqual([]);
  expect(takesOf([{ ...recording(sight({ visit: "/login" })), loginLength: 1 }], true)).toEqual([]);
});
