import { messageOf } from "../../../lib/text.ts";
import { chromiumAdvice } from "../../../runner/browser/install-advice.ts";
import { failure, type Outcome, ok } from "../check.ts";

/** Starts it as a run does, and has a page run a script. */
export async function chromium(): Promise<Outcome> {
  // Playwright is slow to load, and a cluster's checks do not need it.
  const [playwright, { findChromium, launchOptions }] = await Promise.all([
    import("playwright-core"),
    import("../../../runner/browser/launch.ts"),
  ]);
  const cure = chromiumAdvice();
  let path: string;
  try {
    path = findChromium();
  } catch {
    const named = process.env.TRIALRUN_CHROMIUM;
    return failure(named ? `TRIALRUN_CHROMIUM names ${named}, which does not exist.` : "No Chromium was found.", cure);
  }
  try {
    const browser = await playwright.chromium.launch({ ...launchOptions(), timeout: 60_000 });
    try {
      const page = await browser.newPage();
      await page.setContent("<script>document.write('<p>drawn</p>')</script>");
      await page.getByText("drawn").waitFor();
      return ok(`Chromium ${browser.version()} at ${path} starts and shows a page`);
    } finally {
      await browser.close();
    }
  } catch (error) {
    const message = messageOf(error);
    // Playwright's own first line says only that the browser has closed.
    const complaint = /\[err\] (.*)/.exec(message)?.[1] ?? message.split("\n")[0];
    return failure(`${path} does not start: ${complaint}`, cure);
  }
}
