import { html } from "hono/html";
import type { Report } from "../../crds/report.ts";
import { headline } from "../headline.ts";

export const pagePolicy = "default-src 'none'; img-src 'self'; base-uri 'none'; form-action 'none'";

export async function renderPage(
  report: Report,
  _read: (path: string) => Promise<Buffer | undefined>,
): Promise<string> {
  return String(await html`<!doctype html><meta charset="utf-8"><h1>${headline(report)}</h1>`);
}
