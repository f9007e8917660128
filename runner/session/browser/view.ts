import type { Locator, Page } from "playwright-core";
import type { View } from "../observation.ts";

const timeout = 3000;
const maxStructureLength = 200_000;

/** Text can be redacted later, but pixels cannot: what shows a secret is covered now. */
export async function takeView(page: Page, findSecrets: (text: string) => string[], shownText: string): Promise<View> {
  const picture = (mask: Locator[]) =>
    page.screenshot({ timeout, animations: "disabled", mask, maskColor: "#444" }).catch(() => undefined);
  // Few pages show one, so the picture is taken at once, and again if need be.
  const [structure, plain, passwords] = await Promise.all([
    page.ariaSnapshot({ timeout }).catch(() => ""),
    picture([]),
    page
      .locator("input[type=password]:visible")
      .count()
      .catch(() => 0),
  ]);
  const secrets = findSecrets(`${shownText}\n${structure}`).slice(0, 20);
  const fieldShowsOne = structure.split("\n").some((line) => /box\b/.test(line) && findSecrets(line).length > 0);
  const mask = page
    .frames()
    .flatMap((frame) => [
      ...secrets.map((secret) => frame.getByText(secret)),
      ...(fieldShowsOne ? [frame.locator("input, textarea")] : []),
    ]);
  const screenshot = mask.length > 0 ? await picture(mask) : plain;
  return { screenshot, structure: structure.slice(0, maxStructureLength), asksForPassword: passwords > 0 };
}
