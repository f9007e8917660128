import { diffWordsWithSpace } from "diff";
import type { Difference, Report } from "../../crds/report.ts";
import { printable, truncate } from "../../lib/text.ts";
import { stepWords } from "../words.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { badge, downloads, screenshots, section, sideNames, sides, spaced } from "./parts.ts";

export function differencesSection({ differences }: Report): Content {
  const cards = bounded(differences, { room: 300_000 }, card);
  const intro = remark(
    "Where head and base steadily behave differently. Most differences are intended, so none blocks.",
  );
  return cards && section("differences", "Differences", [intro, cards]);
}

function card(difference: Difference): Html {
  const { kind, title, workflow, step, base, head, evidence, prominent } = difference;
  return html`<article class="card">
<header><h3>${title} ${prominent && badge("warn", "check that this is meant")}${badge("plain", spaced(kind))}</h3>
${prominent && remark(`It does not block, since ${prominent}.`)}
${remark(html`In <bdi>“${workflow}”</bdi>, at: ${truncate(stepWords(step), 300)}`)}</header>
${(base || head) && comparison(difference)}${screenshots(evidence)}${downloads(evidence)}
</article>`;
}

function comparison(difference: Difference): Html {
  const [base = "", head = ""] = sides.map((side) => printable(truncate(difference[side], 3000)));
  // Texts with little in common are left unmarked.
  const changes = diffWordsWithSpace(base, head, { maxEditLength: 100 });
  const marked = {
    base: changes?.map(({ value, added, removed }) => !added && (removed ? html`<del>${value}</del>` : value)) ?? base,
    head: changes?.map(({ value, added, removed }) => !removed && (added ? html`<ins>${value}</ins>` : value)) ?? head,
  };
  const columns = sides.map(
    (side) =>
      html`<div><h4>${sideNames[side]}</h4><pre>${difference[side] ? marked[side] : html`<i class="muted">nothing</i>`}</pre></div>`,
  );
  return html`<div class="pair">${columns}</div>`;
}
