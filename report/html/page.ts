import { createHash } from "node:crypto";
import { raw } from "hono/html";
import type { Report } from "../../crds/report.ts";
import { shorten } from "../../lib/text.ts";
import { headline } from "../headline.ts";
import { isReview, type ReadEvidence, triedAnything } from "../select.ts";
import { dismissedNotesSection, notesSection, notReachedSection, whatRanSection } from "./account.ts";
import { configSection, investigationsSection, problemsPanel } from "./agents.ts";
import { changeSection } from "./diff.ts";
import { differencesSection } from "./differences.ts";
import { findingsSection } from "./finding.ts";
import { impactSection } from "./impact.ts";
import { html } from "./markup.ts";
import { guardsSection } from "./memory.ts";
import { readRecordings } from "./recordings.ts";
import { componentStyles } from "./styles/components.ts";
import { evidenceStyles } from "./styles/evidence.ts";
import { theme } from "./styles/theme.ts";
import { overview, verdictBanner } from "./verdict.ts";
import { workflowsSection } from "./workflows.ts";

const styles = theme + componentStyles + evidenceStyles;

/**
 * Allows the page's one stylesheet and the images beside it. A server that adds `sandbox` needs `allow-downloads` for
 * the traces, and `allow-same-origin` if it sends images with `Cross-Origin-Resource-Policy: same-origin`.
 */
export const pagePolicy = [
  "default-src 'none'",
  `style-src 'sha256-${createHash("sha256").update(styles).digest("base64")}'`,
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** One static file, to be placed beside report.json. It stays under 5 million characters for any valid report. */
export async function renderPage(report: Report, read: ReadEvidence): Promise<string> {
  const recordings = await readRecordings(report, read);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${pagePolicy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${shorten(headline(report), 120)} · Trialrun</title>
<style>${raw(styles)}</style>
</head>
<body>
${verdictBanner(report)}
<main class="column">
${overview(report)}
${problemsPanel(report)}
${configSection(report)}
${findingsSection(report, recordings)}
${notesSection(report, "read")}
${dismissedNotesSection(report)}
${notesSection(report, "production")}
${investigationsSection(report, recordings)}
${differencesSection(report)}
${impactSection(report)}
${workflowsSection(report, recordings)}
${guardsSection(report)}
${triedAnything(report) && !isReview(report) && changeSection(report.reach, recordings)}
${notReachedSection(report)}
${whatRanSection(report)}
${notesSection(report)}
</main>
<footer class="column">The same report as data: <a href="report.json">report.json</a></footer>
</body>
</html>
`.toString();
}
