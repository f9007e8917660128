import type { Fix } from "../../crds/report.ts";
import { fixDiff } from "../patches.ts";
import { applyCommand, checkedWords, fixStanding } from "../review-words.ts";
import { bounded, type Html, html, remark } from "./markup.ts";
import { downloads, modelWords } from "./parts.ts";
import type { Recordings } from "./recordings.ts";

const lineClasses: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function fixPanel(fix: Fix, { patches }: Recordings): Html {
  const diff = bounded(
    fixDiff(fix, patches).split("\n"),
    { room: 40_000 },
    (line) =>
      html`<span class="${/^(\+\+\+|---|diff|index) /.test(line) ? "hunk" : (lineClasses[line[0] ?? ""] ?? "same")}">${line}\n</span>`,
    (lines) => html`<pre class="patch">${lines}</pre>`,
  );
  return html`<div class="panel note fix"><h4>A patch that passed</h4>
<p>${fixStanding}</p>
<p><b>Passed with it:</b> ${checkedWords(fix)}</p>
${modelWords(fix.summary)}
${diff}
<pre class="copy">${applyCommand(fix.patch)}</pre>
${remark("Run it on head, in the project's folder, with the path to your copy of the patch.")}
${downloads([], [{ label: "Patch", path: fix.patch }])}</div>`;
}
