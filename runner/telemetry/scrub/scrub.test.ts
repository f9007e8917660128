import { expect, test } from "vitest";
import { readProduction } from "../production.ts";
import { accessLine, feedOf, harOf, otlpOf } from "../test-support.ts";

const code = `// Orders have a grace period.
app.get("/users/:name/orders", ({ query: { sort, limit, q, token, filter } }) => list(sort, limit));
app.get("/reset/:token", reset);
app.post("/orders", ({ body: { customer, name, email, phone, card, password, items, sku, quantity, note, shares } }) => {
  if (shipping === "express") throw new Error("No courier for " + email);
});
function total(cart) {}`;

function productionOf(exports: unknown[], head = code) {
  const sourceOf = (text: string) => ({
    texts: async () => new Map([["server.js", text]]),
    blobIds: async () => new Map([["server.js", "1"]]),
  });
  return readProduction(
    exports.map((content) => feedOf(content)),
    { base: sourceOf(code), head: sourceOf(head) },
  );
}

const shapeOf = async (call: object) =>
  (await productionOf([harOf([{ url: "https://shop.example/orders", ...call }])])).traffic[0]?.shape;

const planted = {
  name: "Philippa Okonkwo",
  login: "pokonkwo",
  email: "philippa@okonkwo.example",
  phone: "+44 7700 900461",
  card: "4929123456781234",
  birthday: "1987-06-23",
  address: "203.0.113.84",
  password: "tangerine",
  token: "Zx81kQpL0vTt93mW",
  id: "5d1c7a0e-77b2-4c1e-9a41-0b6f3e2d8c55",
  account: "83920174",
  search: "insulin",
};

test.for([
  ["base's code", code],
  ["a change that writes them down", `${code}\n${Object.values(planted).join("\n")}`],
])("no planted value survives, wherever it stands and however often, with %s", async ([, head]) => {
  const { name, login, email, phone, card, birthday, address, password, token, id, account, search } = planted;
  const targets = [
    `/users/${login}/orders?q=${search}&token=${token}&email=${encodeURIComponent(email)}&ip=${address}`,
    `/users/${encodeURIComponent(email)}/orders/${id}/${account}.pdf;jsessionid=${token}?${token}#${password}`,
    `/reset/${token}?filter=${encodeURIComponent(JSON.stringify({ customer: { name } }))}`,
  ];
  const json = {
    customer: { name, email, phone, birthday, id, account: Number(account), password },
    card: Number(card),
    note: `Call ${name} on ${phone}`,
    shares: { [email]: 1, [id]: 2, [account]: 3 },
    items: [login, { sku: token }],
  };
  const headers = { Authorization: `Bearer ${token}`, Cookie: `sid=${token}`, "X-Forwarded-For": address };
  const calls = [
    ...targets.map((target) => ({ url: `https://${login}:${password}@shop.example${target}`, headers })),
    { url: "https://shop.example/orders", json },
    { url: "https://shop.example/orders", form: String(new URLSearchParams({ user: login, password, card })) },
  ];
  const message = `No courier for ${email} (${name}, "${search}", ${account}, token=${token}) ${login}`;
  const stack = `Error: ${message}\n    at total (/home/${login}/app/server.js:7:3)`;
  const spans = targets.map((target, index) => ({
    id: String(index),
    kind: "server",
    attributes: { "http.method": "GET", "http.target": target, "enduser.id": login, "client.address": address },
    events: [{ "exception.type": "Error", "exception.message": message, "exception.stacktrace": stack }],
  }));
  const often = <T>(items: T[]) => Array.from({ length: 5 }, () => items).flat();
  const log = often(targets).map((target) => accessLine(`GET ${target}`).replace("- -", `- ${login}`));

  const production = await productionOf([harOf(often(calls)), otlpOf(spans), log.join("\n")], head);
  expect(production).toMatchObject({ sources: { length: 3 }, thrown: [{ text: "Error: No courier for …" }] });
  const kept = JSON.stringify(production).toLowerCase();
  const pieces = Object.values(planted).flatMap((value) => [value, ...(value.match(/\w{6,}/g) ?? [])]);
  expect(pieces.filter((piece) => piece !== "example" && kept.includes(piece.toLowerCase()))).toEqual([]);
});

test("what a bug may depend on is kept: structure, types, choices, amounts and the traits of a text", async () => {
  const customer = { name: "Zoë O'Neill", email: "zoe@mail.example", phone: null };
  const json = { customer, shipping: "express", items: [{ sku: 58213, quantity: 12 }], shares: [], note: "" };
  expect(await shapeOf({ url: "https://shop.example/orders?limit=250&sort=-name", json })).toEqual({
    method: "POST",
    path: "/orders",
    query: [
      ["limit", "250"],
      ["sort", "-name"],
    ],
    json: {
      ...json,
      customer: { name: expect.stringMatching(/^[\w ]+'sé$/), email: "anyword@example.com", phone: null },
      items: [{ sku: 11111, quantity: 12 }],
    },
    isVerbatim: false,
  });
});

test("a word of the code is not kept where it is a name or a password", async () => {
  const shape = await shapeOf({ json: { name: "grace", password: "express" } });
  expect(JSON.stringify(shape)).not.toMatch(/grace|express/);
});

test("a choice that the code lacks is kept once it recurs", async () => {
  const log = ["GBP", "GBP", "GBP", "ISK"].map((currency) => accessLine(`GET /orders?currency=${currency}`));
  const kept = JSON.stringify((await productionOf([log.join("\n")])).traffic);
  expect([kept.includes("GBP"), kept.includes("ISK")]).toEqual([true, false]);
});
