import type { Locator, Page } from "playwright-core";
import type { Target } from "../../../crds/step.ts";

type Role = Parameters<Page["getByRole"]>[0];
export type Purpose = "click" | "fill" | "select" | "check" | "upload";

const fileInputs = "input[type=file]";

/**
 * The first visible match. An exact name wins over a part of one, and a control over plain text. A file input may be
 * hidden, as most are.
 */
export async function locate(page: Page, target: Target, purpose: Purpose): Promise<Locator | undefined> {
  for (const candidate of candidates(page, target, purpose)) {
    const visible = candidate.filter({ visible: true });
    const first = (purpose === "upload" ? visible.or(candidate.and(page.locator(fileInputs))) : visible).first();
    if ((await first.count()) > 0) return first;
  }
  return undefined;
}

/** An exported spec holds this as source, so it uses nothing from outside itself. */
export function candidates(page: Page, target: Target, purpose: Purpose): Locator[] {
  const roles: Record<Purpose, Role[]> = {
    click: ["button", "link", "menuitem", "tab", "option", "checkbox", "radio", "switch"],
    fill: ["textbox", "searchbox", "spinbutton", "combobox"],
    select: ["combobox", "listbox"],
    check: ["checkbox", "radio", "switch"],
    upload: ["button", "link"],
  };
  const fields = "input, textarea, select, [contenteditable]";
  if (typeof target !== "string") {
    if ("css" in target) return [page.locator(`css=${target.css}`)];
    if ("testId" in target) return [page.getByTestId(target.testId)];
    return [true, false].map((exact) => page.getByRole(target.role as Role, { name: target.name, exact }));
  }
  const named = (exact: boolean) => {
    const byRole = roles[purpose].map((role) => page.getByRole(role, { name: target, exact }));
    const labelled = page.getByLabel(target, { exact }).or(page.getByPlaceholder(target, { exact }));
    return [...byRole, ...(purpose === "click" ? [] : [labelled.and(page.locator(fields))])].reduce((a, b) => a.or(b));
  };
  // A heading often repeats the name of the button below it, and must not stand in when the button is gone.
  const text = page.getByText(target, { exact: true }).and(page.locator(":not(h1, h2, h3, legend)"));
  // A menu often has a link of the same name as a form's button.
  const button = page.getByRole("button", { name: target, exact: true });
  if (purpose === "click") return [button, named(true), named(false), text];
  return [named(true), named(false), ...(purpose === "upload" ? [text] : [])];
}
