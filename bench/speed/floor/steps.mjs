// The workflows of examples/store as a plain Playwright script, on both sides at once.
// Arguments: Chromium's path, then HOST:PORT of each side's stand-ins.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const [executablePath, ...sides] = process.argv.slice(2);

const shows = (page, text) => page.getByText(text).first().waitFor();
const press = (page, name) => page.getByRole("button", { name }).or(page.getByRole("link", { name })).last().click();

async function signIn(page) {
  await page.goto("/login");
  await page.getByLabel("Email").fill("ada@example.com");
  await page.getByLabel("Password").fill("walnut-and-oak");
  await page.getByRole("button", { name: "Sign in" }).click();
  await shows(page, "Ada Lovelace");
}

async function changeAddress(page) {
  await page.goto("/");
  await page.getByRole("button", { name: "Add to cart" }).first().click();
  await press(page, "Go to checkout");
  await press(page, "Change address");
  await page.getByRole("textbox", { name: "Address" }).fill("12 Elm Street");
  await press(page, "Save address");
  await shows(page, "12 Elm Street");
  await shows(page, "1 item");
}

async function buyLamps(page) {
  await page.goto("/");
  await page.getByRole("searchbox").fill("lamp");
  await page.getByText("Fen Armchair").first().waitFor({ state: "hidden" });
  await press(page, "Heron Floor Lamp");
  await page.getByLabel("Quantity").selectOption("2");
  await press(page, "Add to cart");
  await shows(page, "2 items");
  await press(page, "Go to checkout");
  await page.getByLabel("Take the packaging away").check();
  await press(page, "Place order");
  await page.waitForURL(/\/orders\//);
  await shows(page, "Paid $378.00");
}

async function exportOrder({ request }, commands) {
  const cart = await request.post("/api/cart/items", { data: { productId: "tarn-table", quantity: 1 } });
  assert.equal((await cart.json()).count, 1);
  const order = await (await request.post("/api/orders", { data: { note: "Ring twice" } })).json();
  assert.equal(order.totalCents, 94000);
  assert.equal((await (await request.get(`/api/orders/${order.id}`)).json()).note, "Ring twice");
  assert.match(await (await fetch(`${commands}/${order.id}`)).text(), /Tarn Dining Table/);
}

async function awaitReady(origin) {
  const isReady = () =>
    fetch(`${origin}/healthz`)
      .then(({ ok }) => ok)
      .catch(() => false);
  for (const deadline = Date.now() + 300_000; !(await isReady()); await sleep(50))
    assert(Date.now() < deadline, `${origin} did not start`);
}

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
await Promise.all(
  sides.map(async (side) => {
    const [host, port] = side.split(":");
    const baseURL = `http://${side}`;
    await awaitReady(baseURL);
    for (const workflow of [changeAddress, buyLamps, exportOrder]) {
      const context = await browser.newContext({ baseURL, viewport: { width: 1280, height: 800 } });
      const page = await context.newPage();
      await signIn(page);
      await workflow(page, `http://${host}:${Number(port) + 1}`);
      await context.close();
    }
  }),
);
await browser.close();
console.log("passed");
