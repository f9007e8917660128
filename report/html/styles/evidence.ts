/** Screenshots, timelines and diffs. */
export const evidenceStyles = `
.shots { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 10px; }
.card > .shots { gap: var(--gap); }
figcaption { margin-bottom: 6px; }
figure a { display: block; }
img, .blank { display: block; width: 100%; aspect-ratio: 16 / 10; border: 1px solid var(--line); border-radius: 8px;
  background: var(--sunken); object-fit: cover; object-position: top; }
.blank { display: grid; place-items: center; border-style: dashed; color: var(--muted); font-size: 13px; }
del, ins { border-radius: 3px; }
del { background: var(--bad-tint); color: var(--bad); }
ins { background: var(--good-tint); color: var(--good); }

.timeline, .file { overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.timeline { --result: 84px; }
.timeline-heading, .timeline summary { display: grid; grid: auto / 1fr; grid-auto-flow: column; grid-auto-columns: var(--result);
  align-items: start; gap: 8px; padding: 6px 12px; }
.timeline-heading { background: var(--sunken); color: var(--muted); font-size: 12px; font-weight: 600; white-space: nowrap; }
.timeline details { border-top: 1px solid var(--line); }
.timeline summary { font-size: 14px; list-style: none; }
.timeline summary::-webkit-details-marker { display: none; }
.timeline summary:hover { background: var(--sunken); }
.timeline .wrong > summary { background: var(--bad-tint); font-weight: 600; }
.wrong > summary :is(.badge, .mark).bad { background: var(--bad); color: var(--card); }
.step, .result { display: flex; align-items: baseline; gap: 6px; }
.result { position: relative; font-weight: 400; }
.step::before { content: ""; flex: none; width: 6px; height: 6px; border: solid var(--muted);
  border-width: 0 1.5px 1.5px 0; transform: translateY(-2px) rotate(-45deg); }
[open] > summary > .step::before { transform: translateY(-3px) rotate(45deg); }
.number { flex: none; min-width: 18px; color: var(--muted); font-size: 12px; text-align: right; }
.timeline .pair { padding: 12px; }
.timeline .pair > div { display: grid; gap: 8px; align-content: start; }
.timeline h5 { color: var(--text); }
.timeline .shots { grid-template-columns: 1fr 1fr; }
.timeline figcaption { margin-bottom: 2px; font-size: 12px; font-weight: 400; }
.events li { position: relative; display: grid; grid-template-columns: 96px 1fr 112px; align-items: center; gap: 1px 8px;
  padding: 5px 8px; border-top: 1px solid var(--line); --tone: var(--accent); }
.events .error { border-left: 3px solid var(--bad); padding-left: 5px; background: var(--bad-tint); --tone: var(--bad); }
.events .kind { color: var(--muted); font-size: 12px; }
.events .error .kind { color: var(--bad); font-weight: 700; }
.events svg { width: 100%; height: 6px; border-radius: 3px; background: var(--line); fill: var(--tone); }
.events .duration { overflow: hidden; text-align: right; }
.events code { grid-column: 1 / -1; font-size: 12px; word-break: break-all; }

.file > summary { padding: 9px 12px; }
.file > summary > * { margin-right: 4px; }
.file > summary code { font-weight: 700; }
.file[open] > summary { border-bottom: 1px solid var(--line); }
.file > .remark { margin: 8px 12px; }
.diff { position: relative; width: 100%; border-collapse: collapse; font: 12.5px/1.65 var(--mono); tab-size: 2; }
.diff td { position: relative; padding: 0 5px; vertical-align: top; white-space: nowrap; width: 1%; color: var(--muted); }
.diff td:first-child { padding-left: 12px; text-align: right; }
.diff td:nth-child(2) { font-weight: 700; }
.diff td:last-child { width: auto; color: var(--text); text-align: left; white-space: pre-wrap; }
.diff .hunk td { padding-block: 2px; background: var(--sunken); color: var(--muted); }
.diff .add { background: var(--accent-tint); }
.diff .del td:last-child { color: var(--muted); }
.diff .ran { background: var(--good-tint); }
.diff .ran td:nth-child(2) { color: var(--good); }
.diff .missed { background: var(--warn-tint); }
.diff .missed td:nth-child(2) { color: var(--warn); }
.diff .culprit td:nth-child(2) { color: var(--bad); }
.diff .culprit { background: var(--bad-tint); font-weight: 700; box-shadow: inset 3px 0 var(--bad); }
.patch { padding-inline: 0; }
.patch span { display: block; padding-inline: 12px; }
.patch .hunk { color: var(--muted); }
.patch .added { background: var(--good-tint); color: var(--good); }
.patch .removed { background: var(--bad-tint); color: var(--bad); }

@media (max-width: 720px) {
  .timeline { --result: 36px; }
  .timeline-heading, .timeline summary { gap: 4px; padding: 8px; }
  .timeline .pair { padding: 8px; }
  .result .duration { display: none; }
  .diff { font-size: 11.5px; }
  .diff td { padding-inline: 3px; }
}
`;
