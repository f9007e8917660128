import type { Page } from "playwright-core";
import type { View } from "../observation.ts";

const timeout = 3000;
const maxStructureLength = 200_000;

/** Text can be redacted later, but pixels cannot: what shows a secret is covered now. */
export async function takeView(page: Page, findSecrets: (text: string) => string[], shownText: string): Promise<View> {
  const structure = await page.ariaSnapshot({ timeout }).catch(() => "");
  const secrets = findSecrets(`${shownText}\n${structure}`).slice(0, 20);
  const fieldShowsOne = structure.split("\n").some((line) => /box\b/.test(line) && findSecrets(line).length > 0);
  const mask = page
    .frames()
    .flatMap((frame) => [
      ...secrets.map((secret) => frame.getByText(secret)),
      ...(fieldShowsOne ? [frame.locator("input, textarea")] : []),
    ]);
  const [screenshot, passwords] = await Promise.all([
    page.screenshot({ timeout, animations: "disabled", mask, maskColor: "#444" }).catch(() => undefined),
    page
      .locator("input[type=password]:visible")
      .count()
      .catch(() => 0),
  ]);
  return { screenshot, structure: structure.slice(0, maxStructureLength), asksForPassword: passwords > 0 };
}
