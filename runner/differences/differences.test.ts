import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { findDifferences } from "./differences.ts";

/** A seeded source of every kind of noise. */
function noiseFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const int = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32) * limit);
  };
  const pick = (items) => items[int(items.length)];
  const text = (alphabet) => (length) => Array.from({ length }, () => pick(alphabet)).join("");
  const hex = text("0123456789abcdef");
  return {
    int,
    pick,
    hex,
    token: text("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    date: () => new Date(1_790_000_000_000 + int(1e9)),
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: int(1e9) }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}

/** As the runner does: more passes while anything is found, up to five. `app` gives one pass. */
function compare(steps, app, seed = 1) {
  const noise = noiseFrom(seed);
  const [base, head] = [[], []];
  const pass = (isHead) =>
    app({ isHead, noise, build: noiseFrom(seed * 2 + Number(isHead) + 1e6) }).map((sample) => ({
      durationMs: 20,
      calls: [],
      ...sample,
    }));
  for (;;) {
    base.push(pass(false));
    head.push(pass(true));
    const found = findDifferences(steps, base, head);
    if (found.length === 0 || base.length === 5) return found;
  }
}

const summary = (found) => found.map(({ stepIndex, kind, title }) => `${stepIndex} ${kind}: ${title}`);
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);
const reply = (json, headers = {}, status = 200) => ({ status, headers, text: JSON.stringify(json) });
const page = (text, structure = "", url = "http://localhost:3000/") => ({ url, text, structure });
const call = (host, request, detail = undefined) => ({ from: "server", outcome: "mocked", host, request, detail });
const visit = { visit: "/" };
const request = { request: "GET /api" };

const people = "Ada Bo Cy Di Ed Flo Gus Hal Ida Jo Kit Lu Max Nan Oz Pia Quin Ro Sal Tess".split(" ");
const shopSteps = [visit, { request: "POST /orders" }, { run: "export" }];

/** A shop full of noise. Head has the change of this name, if any. */
const shop =
  (change) =>
  ({ isHead, noise, build }) => {
    const has = (name) => isHead && change === name;
    const products = noise.shuffle([
      { name: "Teapot", price: has("price") ? 13 : 12 },
      { name: "Mug", price: 4 },
      { name: "Tray", price: 9 },
      { name: "Spoon", price: 2 },
    ]);
    const menu = has("order") ? ["Shop", "Help", "About"] : ["About", "Help", "Shop"];
    const text = [
      ...menu,
      `Hello ${noise
        .shuffle(people)
        .slice(0, 1 + noise.int(3))
        .join(" ")}, you have ${has("word") ? "no" : "two"} messages`,
      `Updated ${noise.date().toLocaleString("en-US")} for visitor ${noise.int(5000)}: ${has("beside") ? 4 : 3} in stock`,
      ...(noise.int(2) ? ["Free shipping today"] : []),
      ...products.map(({ name, price }) => `${name}\t$${price}\tviewed ${noise.int(900)} times`),
      `Build ${build.hex(7)} of ${build.date().toDateString()}`,
    ];
    const structure = [
      `- link "Help":\n  - /url: /${has("link") ? "faq" : "help"}?s=${noise.token(6)}`,
      `- link "Manual":\n  - /url: /assets/manual-${build.hex(8)}.png`,
      `- button "Pay"${has("disabled") ? " [disabled]" : ""}`,
      `- paragraph: ${text[4]}`,
    ];
    const order = {
      id: noise.uuid(),
      number: noise.int(1e5),
      customer: build.uuid(),
      createdAt: noise.date(),
      note: `Ticket ${noise.token(5)} is ${has("string") ? "closed" : "open"}`,
      total: has("type") ? "27" : 27,
      items: products.map(({ name }) => ({ name, row: noise.int(1e4) })),
      stock: { [noise.uuid()]: 1 },
      ...(has("field") && { load: noise.int(1e6) }),
    };
    const headers = {
      etag: build.token(9),
      "content-length": `${build.int(999)}`,
      "x-request-id": noise.token(21),
      "set-cookie": `sid=${noise.token(10)}; Expires=${noise.date().toUTCString()}${has("cookie") ? "" : "; HttpOnly"}`,
    };
    const body = `amount=${has("amount") ? 2700 : 27}&key=${noise.token(8)}`;
    const charges = Array(has("twice") ? 2 : 1).fill(call("pay.example", "POST /v1/charges", body));
    const mail = has("silent") ? [] : [call("mail.example", `PUT /outbox/${noise.int(1e4)}`)];
    const polls = seeds(1 + noise.int(5)).map(() => call("flags.example", `GET /flags?t=${noise.date().getTime()}`));
    const isLate = noise.int(2) === 1;
    const stdout = `[${noise.int(32768)}] wrote ${has("output") ? 0 : 4} rows in ${noise.int(40)}ms`;
    return [
      {
        page: page(text.join("\n"), structure.join("\n")),
        calls: [...polls, ...(has("host") ? [call("t.example", "POST /e")] : [])],
        durationMs: noise.pick([50, 80, 120, 300, 2000]),
      },
      { replies: [reply(order, headers)], calls: [...charges, ...(isLate ? [] : mail)] },
      {
        command: { exitCode: 0, stdout, stderr: "" },
        calls: isLate ? mail : [],
        durationMs: (has("slow") ? 2000 : 100) + noise.int(50),
      },
    ];
  };

describe("an app full of noise", () => {
  test("has no difference, but for the rare coin that falls by side ten times", () => {
    expect(seeds(150).filter((seed) => compare(shopSteps, shop("none"), seed).length > 0).length).toBeLessThan(3);
  });

  test.for([
    ["price", /^0 page-text: shows "Teapot \$13 .*, not "Teapot \$12 /],
    ["word", /^0 page-text: shows "Hello .* no messages", not /],
    ["beside", /^0 page-text: .* 4 in stock", not .* 3 in stock"$/],
    ["order", /^0 page-text: shows the same in another order$/],
    ["link", /^0 page-structure: has link "Help" \(url: \/faq.*, not link "Help" \(url: \/help/],
    ["disabled", /^0 page-structure: has button "Pay" \[disabled\], not button "Pay"$/],
    ["host", /^0 outbound-call: now calls a new host, t.example$/],
    ["string", /^1 response: body.note is "Ticket .* is closed", not /],
    ["type", /^1 response: body.total is "27", not 27$/],
    ["field", /^1 response: body.load now has \d+$/],
    ["cookie", /^1 response: header set-cookie is /],
    ["twice", /^1 outbound-call: calls POST pay.example\/v1\/charges twice, not once$/],
    ["amount", /^1 outbound-call: in its call to POST pay.example\/v1\/charges, body.amount is "2700", not "27"$/],
    ["silent", /^[12] outbound-call: no longer calls mail.example$/],
    ["output", /^2 command-output: prints ".* wrote 0 rows .*", not ".* wrote 4 rows /],
    ["slow", /^2 latency: takes 2s, not 1\d\dms$/],
  ])("shows the change %s, and nothing else", ([change, wanted]) => {
    for (const seed of seeds(8)) {
      expect(summary(compare(shopSteps, shop(change), seed)), `seed ${seed}`).toEqual([expect.stringMatching(wanted)]);
    }
  });

  test("has no difference when its lists are drawn from a pool", () => {
    const app = ({ noise }) => {
      const drawn = noise.shuffle(people).slice(0, 10);
      const rows = drawn.map((name) => ({ name, seats: noise.int(12) }));
      return [{ page: page(drawn.join("\nEdit\n")) }, { replies: [reply(rows)] }];
    };
    expect(seeds(200).flatMap((seed) => compare([visit, request], app, seed))).toEqual([]);
  });
});

test("reports a difference once, at its first step, and merges a step's lines", () => {
  const app = ({ isHead }) =>
    ["Home", "Cart", isHead ? "Sold out" : "Done"].map((own) => ({
      page: page(isHead ? `Acme Ltd\nBeta\n${own}\nCall us` : `Acme Inc\nBeta\n${own}`),
    }));
  expect(compare([visit, visit, visit], app)).toMatchObject([
    { stepIndex: 0, title: expect.stringContaining("1 more change"), base: "Acme Inc", head: "Acme Ltd\nCall us" },
    { stepIndex: 2, base: "Done", head: "Sold out" },
  ]);
});

test("does not repeat a renamed button as a change of structure", () => {
  const app = ({ isHead }) => [{ page: isHead ? page("BUY", '- button "Buy"') : page("PAY", '- button "Pay"') }];
  expect(summary(compare([visit], app))).toEqual(['0 page-text: shows "BUY", not "PAY"']);
});

test("takes parallel replies in any order", () => {
  const app =
    (statuses) =>
    ({ isHead }) => [{ replies: (isHead ? statuses : [201, 409]).map((status) => reply({}, {}, status)) }];
  const steps = [{ parallel: [request, request] }];
  expect(compare(steps, app([409, 201]))).toEqual([]);
  expect(compare(steps, app([201, 201]))).toMatchObject([{ base: "status: 409", head: "status: 201" }]);
});

test("compares only the steps that every pass reached, and waits a step for a late call", () => {
  const mail = call("mail.example", "POST /send");
  const app = ({ isHead }) => (isHead ? [{ calls: [mail] }] : [{}, { calls: [mail], page: page("Done") }]);
  expect(compare([request, visit], app)).toEqual([]);
  expect(findDifferences([visit], [], [])).toEqual([]);
});

test("tells a value of another shape from another value of the same shape", () => {
  const app = (value) => (pass) => [{ replies: [reply({ at: pass.isHead ? value : "2026-01-02T03:04:05Z" })] }];
  expect(compare([request], app("2026-02-03T04:05:06.789Z"))).toEqual([]);
  expect(compare([request], app(1_790_000_000))).toHaveLength(1);
});

test.for([
  ["/assets/index-BxKzQ_Er.js", "/assets/index-C3a-9fGh.js", 0],
  ["commit 9fceb02", "commit 4821907", 0],
  ["sha256-q7Vx/2LmP9a+Zt0KfR8wYc1N=", "sha256-Hn4/sB/6eTg0WuJ3xQd9Ap5M=", 0],
  ["cus_NffrFeUf8V2Hib", "cus_9s6XKzkNRiz8i3", 0],
  ["Friday, December 25, 2026", "Sat, 26 Dec 2026", 0],
  ["at /tmp/run/base/app.js:10:4", "at /tmp/run/head/app.js:12:4", 0],
  ["Marketing 12", "Marketing 13", 1],
  ["getUserByIdAndName", "getUserByIdOrEmail", 1],
  ["max-age=31536000", "max-age=15768000", 1],
  ["Total 1,299.00", "Total 1,299.01", 1],
])("compares %s, fixed on base, with %s", ([base, head, count]) => {
  expect(compare([visit], ({ isHead }) => [{ page: page(isHead ? head : base) }])).toHaveLength(count);
});

test("keeps its text short and printable on huge and odd output", () => {
  const app = ({ isHead, noise }) => {
    const rows = seeds(1500).map((row) => `\x1b[31mrow ${row} seen ${noise.int(1e6)} ${isHead ? "new" : "old"}`);
    const nested = `${"[".repeat(2000)}${"]".repeat(2000)}`;
    return [{ command: { exitCode: 0, stdout: `${"a-".repeat(500_000)}\n${rows.join("\n")}`, stderr: nested } }];
  };
  const [found, ...others] = compare([{ run: "dump" }], app);
  expect(others).toEqual([]);
  expect(found.head).toMatch(/^row 0 seen \d+ new\n(.*\n){11}… and \d+ more$/);
});

describe("screenshots", () => {
  function picture(...boxes) {
    const image = new PNG({ width: 320, height: 200 });
    image.data.fill(255);
    for (const { x, y, width, height = 12 } of boxes) {
      for (let row = y; row < y + height; row += 1) {
        for (let column = x; column < x + width; column += 1) image.data.writeUInt32BE(255, (row * 320 + column) * 4);
      }
    }
    return PNG.sync.write(image);
  }
  const clock = (noise) => {
    const width = 40 + noise.int(30);
    return [0, width + 5].map((x) => ({ x, y: 10, width }));
  };
  const button = (isMoved) => ({ x: isMoved ? 200 : 20, y: 100, width: 60, height: 60 });

  test("leave out what moves within a side, and mark a real change once", () => {
    const app = (isChanged) => (pass) =>
      seeds(2).map(() => ({
        page: page(pass.noise.date().toISOString()),
        screenshot: picture(...clock(pass.noise), button(isChanged && pass.isHead)),
      }));
    expect(seeds(5).flatMap((seed) => compare([visit, visit], app(false), seed))).toEqual([]);
    const found = compare([visit, visit], app(true));
    expect(found).toMatchObject([{ kind: "screenshot", stepIndex: 0 }]);
    const { data } = PNG.sync.read(found[0].pixelDiff);
    const isRed = (x, y) => data[(y * 320 + x) * 4] > data[(y * 320 + x) * 4 + 1];
    expect([isRed(210, 110), isRed(10, 12), isRed(150, 190)]).toEqual([true, false, false]);
  });

  test("are no difference where the text explains them, or shows a build id", () => {
    const app = (texts, isMoved) => (pass) => {
      const label = { x: 0, y: 10, width: pass.isHead ? 90 : 50 };
      return [{ page: page(texts[Number(pass.isHead)]), screenshot: picture(label, button(isMoved && pass.isHead)) }];
    };
    const builds = ["Build 9fceb02", "Build 1a2b3c4"];
    expect(compare([visit], app(["Pay", "Buy"], true))).toMatchObject([{ kind: "page-text" }]);
    expect(compare([visit], app(builds, false))).toEqual([]);
    expect(compare([visit], app(builds, true))).toMatchObject([{ kind: "screenshot" }]);
  });

  test("that cannot be read are no difference", () => {
    expect(compare([visit], ({ isHead }) => [{ screenshot: isHead ? Buffer.from("no") : picture() }])).toEqual([]);
  });
});
