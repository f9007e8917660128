import { expect, test } from "vitest";
import { newEpisode } from "./episode.ts";
import { History } from "./history.ts";

function historyOf(plans) {
  const history = new History();
  for (const [name, facts] of Object.entries(plans)) history.episodes.push({ ...newEpisode(name, "api", 1), ...facts });
  return { history, last: history.episodes.at(-1) };
}
const names = (episodes) => episodes.map(({ name }) => name);

test("an episode needs the login and whatever saved its variables, however indirectly", () => {
  const { history, last } = historyOf({
    login: { isLogin: true },
    "first list": { steps: [{ request: "POST /lists", save: { list: "json.id" } }] },
    "second list": { steps: [{ request: "POST /lists", save: { list: "json.id" } }] },
    item: { steps: [{ request: "POST /lists/${list}/items", save: { item: "json.id" } }] },
    other: { steps: [{ request: "GET /" }] },
    read: { steps: [{ request: "GET /items/${item}" }] },
  });
  expect(names(history.withNeeds([last]))).toEqual(["login", "second list", "item", "read"]);
  expect(names(history.withNeeds([last], { withLogin: false }))).toEqual(["second list", "item", "read"]);
});

test("what the last episode saves or becomes after a look-up still counts", () => {
  const { history, last } = historyOf({ visit: {}, login: {} });
  expect(names(history.withNeeds([last]))).toEqual(["login"]);
  Object.assign(last, { isLogin: true, steps: [{ request: "POST /login", save: { token: "json.token" } }] });
  const read = { ...newEpisode("read", "api", 1), steps: [{ request: "GET /me/${token}" }] };
  history.episodes.push(read);
  expect(names(history.logins)).toEqual(["login"]);
  expect(names(history.suppliersOf(read.steps, read))).toEqual(["login"]);
});

test("a login that came later is not needed", () => {
  const { history } = historyOf({ visit: {}, login: { isLogin: true } });
  expect(names(history.withNeeds([history.episodes[0]]))).toEqual(["visit"]);
});

test("scenes grow, and leave out earlier eras and what base could not follow", () => {
  const { history, last } = historyOf({
    "before the restart": { era: 0, writes: true },
    write: { writes: true },
    read: {},
    "new button": { writes: true, isHeadOnly: true },
    previous: {},
    failing: {},
  });
  expect(history.scenesOf(last).map(names)).toEqual([[], ["write", "previous"], ["write", "read", "previous"]]);
});

test("when all since the restart is too much to replay, the first of each outcome is a scene too", () => {
  const answered = (outcome, durationMs = 0) => ({ outcomes: new Set([outcome]), durationMs });
  const { history, last } = historyOf({
    refused: answered("POST /pick 409"),
    "first list": answered("GET /items 200"),
    "slow list": answered("GET /items 200", 60_000),
    previous: answered("GET /items 200"),
    failing: {},
  });
  expect(history.scenesOf(last).map(names)).toEqual([[], ["previous"], ["refused", "first list"]]);
});
