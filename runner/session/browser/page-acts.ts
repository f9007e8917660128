import type { Locator, Page } from "playwright-core";

// An exported spec holds these as source, so they use nothing from outside themselves.

interface Options {
  timeout?: number;
}

export async function openPage(page: Page, url: string, options?: Options): Promise<void> {
  const settings = { ...options, waitUntil: "domcontentloaded" } as const;
  // Going to the present address would only scroll, if it has a fragment.
  const opened = url === page.url() && url.includes("#") ? page.reload(settings) : page.goto(url, settings);
  await opened.catch((error) => {
    // A download, or an error status with no body, is an answer although no page comes of it.
    if (!/Download is starting|ERR_HTTP_RESPONSE_CODE_FAILURE|ERR_ABORTED/.test(error.message)) throw error;
  });
}

/** The pointer then leaves, so that what shows under it is not taken for an effect. */
export async function doubleClick(control: Locator, options?: Options): Promise<void> {
  await control.dblclick(options);
  await control.page().mouse.move(0, 0);
}

/** Drops on the upper left part of `goal`, which a list takes as "before this". The pointer then leaves. */
export async function drag(control: Locator, goal: Locator, options?: Options): Promise<void> {
  const page = control.page();
  await goal.scrollIntoViewIfNeeded(options);
  await control.hover(options);
  const [from, to] = await Promise.all([control.boundingBox(options), goal.boundingBox(options)]);
  if (!from || !to) throw new Error("The control or its goal is no longer shown");
  await page.mouse.down();
  try {
    // Libraries start a drag after a few pixels, and look for the goal a frame later.
    await page.mouse.move(from.x + from.width / 2 + 12, from.y + from.height / 2, { steps: 3 });
    await page.waitForTimeout(50);
    await page.mouse.move(to.x + to.width / 4, to.y + to.height / 4, { steps: 4 });
    await page.waitForTimeout(50);
    await page.mouse.move(to.x + to.width / 4 + 1, to.y + to.height / 4);
  } finally {
    await page.mouse.up();
  }
  await page.mouse.move(0, 0);
}
