import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { join as shellLine } from "shlex";

/** `npx playwright-core` would fetch another version, whose Chromium is kept where ours does not look. */
export function chromiumAdvice(): string {
  const playwright = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  const download = shellLine(["node", join(playwright, "cli.js"), "install", "--no-shell", "chromium"]);
  return `Install Chromium (Debian: apt-get install chromium-headless-shell), set TRIALRUN_CHROMIUM to its path, or download one with: ${download}`;
}
