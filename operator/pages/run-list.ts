import { z } from "zod";
import { verdictSchema } from "../../crds/verdict-schemas.ts";
import { grouped } from "../../lib/text.ts";
import { type Html, html } from "../../report/html/markup.ts";
import { shortSha } from "../../report/words.ts";
import type { RunDigest } from "../kube/run-index.ts";
import { canonicalRepository } from "../repository.ts";
import type { Page } from "./frame.ts";
import { choice, listing, moment, runName, stateOf, took } from "./parts.ts";

const pageSize = 50;
const unfinished = "Unfinished";
const verdicts = [unfinished, ...verdictSchema.options];

export const listQuerySchema = z.object({
  repository: z.string().default(""),
  verdict: z.enum(["", ...verdicts]).default(""),
  page: z.coerce.number().int().min(1).default(1),
});
type Query = z.infer<typeof listQuerySchema>;

interface Listing {
  runs: Iterable<RunDigest>;
  maySee(repository: string): boolean;
  linkOf(run: RunDigest): string;
}

const spelling = (repository: string) =>
  URL.canParse(repository) ? canonicalRepository(repository).toLowerCase() : repository;

/** A pull request keeps its run, so a push makes an old one new. */
const timeOf = ({ startTime, createdAt }: RunDigest) => startTime ?? createdAt ?? "";

export function runList({ runs, maySee, linkOf }: Listing, query: Query): Page {
  const all = [...runs];
  // Globs are slow, so each repository is judged once.
  const repositories = [...new Set(all.map(({ repository }) => repository))].filter(maySee);
  const wanted = spelling(query.repository);
  const chosen = new Set(repositories.filter((repository) => !wanted || spelling(repository) === wanted));
  const matches = all
    .filter(({ repository, verdict = unfinished }) => chosen.has(repository) && [verdict, ""].includes(query.verdict))
    .map((run) => ({ run, time: Date.parse(timeOf(run)) || 0 }))
    .sort((a, b) => b.time - a.time || (a.run.key < b.run.key ? -1 : 1));
  const page = Math.min(query.page, Math.ceil(matches.length / pageSize));
  const rows = matches.slice((page - 1) * pageSize, page * pageSize).map(({ run }) => row(run, linkOf(run)));

  const names = [...new Set([...repositories.map(spelling), wanted])].filter(Boolean).sort();
  const nothing =
    repositories.length > 0
      ? "No run matches these filters."
      : "There is no run that your groups may see. The Helm value signOn.access says who may see which repository.";
  const body = html`<div class="column"><h1 class="heading">Runs</h1>
<form class="filters" aria-label="Filters">
${choice("repository", "Repository", [["", "All"], ...names.map((name): [string, string] => [name, name.replace(/^https?:\/\//, "")])], wanted)}
${choice("verdict", "Verdict", [["", "All"], ...verdicts.map((name): [string, string] => [name, name])], query.verdict)}
<button>Filter</button>
</form>
${rows.length > 0 ? [listing("Runs", ["Run", "State", "Commit", "Started", "Took"], rows), pager({ ...query, page }, matches.length)] : html`<p class="card">${nothing}</p>`}
</div>`;
  return { title: "Runs", section: "/runs", body };
}

function row(run: RunDigest, link: string): Html {
  const { word, tone, place } = stateOf(run);
  const detail = place ?? (run.verdict === "Error" && run.reason);
  return html`<tr><td class="wide"><a href="${link}">${runName(run)}</a><span class="muted">${run.key}</span></td>
<td class="wide"><span class="badge ${tone}">${word}</span> ${detail && html`<span class="duration">${detail}</span>`}</td>
<td>${run.headSha && html`<code class="whole">${shortSha(run.headSha)}</code>`}</td><td>${moment(timeOf(run))}</td><td class="whole">${took(run)}</td></tr>`;
}

function pager({ repository, verdict, page }: Query, total: number): Html {
  const link = (to: number, rel: string, label: string) =>
    html`<a class="button" rel="${rel}" href="?${String(new URLSearchParams({ repository, verdict, page: String(to) }))}">${label}</a>`;
  const [first, last] = [(page - 1) * pageSize + 1, Math.min(page * pageSize, total)];
  return html`<nav class="pager" aria-label="More runs"><p class="muted">${grouped(first)} to ${grouped(last)} of ${grouped(total)}</p>
${page > 1 && link(page - 1, "prev", "Newer")}${last < total && link(page + 1, "next", "Older")}</nav>`;
}
