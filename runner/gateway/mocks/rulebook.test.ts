import { describe, expect, test } from "vitest";
import { startGateway } from "../test-support.ts";

async function mocked(rules) {
  const gateway = await startGateway();
  const reset = () => gateway.client.setMocks({ "pay.example": rules });
  await reset();
  const send = (path, options = {}) => gateway.send(`https://pay.example${path}`, options);
  const post = (path, json, headers = {}) => send(path, { method: "POST", headers, body: JSON.stringify(json) });
  return { send, post, reset };
}

describe("with", () => {
  const call = {
    method: "POST",
    headers: { Authorization: "Bearer sk_1", cookie: "a=1; plan=gold" },
    body: '{"amount":100,"note":null,"items":[{"sku":"a.b"}]}',
  };

  test.for([
    [{ "json.amount": "100", "json.items[0].sku": "a.b", "json.note": null }, true],
    [{ "json.amount": "100", "json.items[0].sku": "aXb" }, false],
    [{ "json.amount": "10" }, false],
    [{ "json.missing": null }, false],
    [{ "json.missing": "*" }, false],
    [{ "json.constructor": { absent: true }, "headers.x-key": { absent: true } }, true],
    [{ "json.note": { absent: true } }, false],
    [{ "headers.AUTHORIZATION": "Bearer *", "cookies.plan": "gold" }, true],
    [{ "query.page": { matches: "\\d|x" }, "params.id": "é 1" }, false],
    [{ "query.page": { matches: "\\d+|x" }, "params.id": "é 1" }, true],
    [{ body: '*"sku"*', method: "POST", path: "/orders/*", url: "*?page=12" }, true],
  ])("%j fits: %s", async ([conditions, fits]) => {
    const { send } = await mocked([{ when: "POST /orders/:id", with: conditions, reply: {} }]);
    expect((await send("/orders/%C3%A9%201?page=12", call)).status).toBe(fits ? 200 : 502);
  });

  test("reads a form", async () => {
    const { send } = await mocked([{ with: { "form.card[cvc]": "1 2" }, reply: { status: 402 } }, { reply: {} }]);
    const statusOf = async (body) => (await send("/", { method: "POST", body })).status;
    expect([await statusOf("card%5Bcvc%5D=1+2"), await statusOf("card%5Bcvc%5D=3")]).toEqual([402, 200]);
  });

  test("gives up a pattern that would never end", async () => {
    const { send } = await mocked([{ with: { body: { matches: "(a+)+b" } }, reply: {} }, { reply: { status: 202 } }]);
    expect((await send("/", { method: "POST", body: "a".repeat(100) })).status).toBe(202);
  });
});

test("replies come in turn, the last is repeated, and a reset starts them again", async () => {
  const { send, reset } = await mocked([
    { when: "GET /other", reply: {} },
    { replies: [{ status: 503 }, { status: 429 }, { status: 201 }] },
  ]);
  const statuses = [];
  for (const path of ["/", "/other", "/", "/", "/"]) statuses.push((await send(path)).status);
  await reset();
  expect([...statuses, (await send("/")).status]).toEqual([503, 200, 429, 201, 201, 503]);
});

test("a reply quotes the call, and a whole value keeps its type", async () => {
  const json = {
    id: "ch_${count}",
    amount: "${request.json.amount}",
    text: 'For ${request.params.user}: "${request.json.note}"${request.query.none}',
    none: "${request.json.none}",
    kept: ["$${count}", "${price}"],
  };
  const headers = { location: "/users/${request.params.user}" };
  const { post } = await mocked([{ when: "POST /:user/charges", reply: { json, headers } }]);
  const reply = await post("/%E6%9D%8E%0D%0A/charges", { amount: 5, note: 'a"${count}' });
  expect(JSON.parse(reply.text)).toEqual({
    id: "ch_1",
    amount: 5,
    text: 'For 李\r\n: "a"${count}"',
    none: null,
    kept: ["${count}", "${price}"],
  });
  expect(reply.headers.location).toBe("/users/%E6%9D%8E%0D%0A");
});

test("${uuid} is new for each call, and the same again after a reset", async () => {
  const { send, reset } = await mocked([{ reply: { body: "${uuid}" } }]);
  const [first, second] = [(await send("/")).text, (await send("/")).text];
  await reset();
  expect(first).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect([second === first, (await send("/")).text === first]).toEqual([false, true]);
});

test("one call leaves state for the next, until a reset", async () => {
  const { send, post, reset } = await mocked([
    { when: "POST /charge", set: { amount: "${request.json.amount}" }, reply: { status: 201 } },
    { with: { "state.amount": "" }, reply: { body: "nothing yet" } },
    { reply: { body: "paid ${state.amount}" } },
  ]);
  const before = await send("/charge");
  await post("/charge", { amount: 7 });
  const after = await send("/charge");
  await reset();
  expect([before, after, await send("/charge")].map(({ text }) => text)).toEqual([
    "nothing yet",
    "paid 7",
    "nothing yet",
  ]);
});
