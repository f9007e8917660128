/** The verdict, cards and the small parts that sections share. */
export const componentStyles = `
.verdict { padding-block: 24px 28px; border-top: 4px solid var(--tone); border-bottom: 1px solid var(--line);
  background: linear-gradient(var(--tint), var(--card)); }
.verdict .column { display: grid; gap: 10px; }
.brand { font-weight: 700; color: var(--muted); }
h1 { display: flex; flex-wrap: wrap; align-items: center; gap: 12px; color: var(--tone); font-size: clamp(32px, 6vw, 42px);
  line-height: 1.1; letter-spacing: -.02em; }
h1 .mark { width: 38px; height: 38px; font-size: 20px; background: var(--tone); color: var(--card); }
.rider { padding: 6px 14px; border: 1px solid; border-radius: 18px; background: var(--tint); color: var(--tone);
  font-size: 17px; letter-spacing: 0; text-decoration: none; }
.summary { max-width: 64ch; font-size: clamp(17px, 3vw, 20px); line-height: 1.4; }
.facts { display: flex; flex-wrap: wrap; gap: 10px 32px; margin-top: 12px; }

.overview { display: flex; flex-wrap: wrap; gap: 10px; margin-top: 24px; }
.overview li { flex: 1 1 104px; display: grid; }
.overview li > * { padding: 10px 14px; border: 1px solid var(--line); border-radius: 10px; background: var(--card);
  color: inherit; text-decoration: none; }
.overview a:hover { border-color: var(--accent); }
.overview b { display: block; font-size: 22px; line-height: 1.3; }
.overview span { display: block; color: var(--muted); font-size: 13px; line-height: 1.3; }

.card { display: grid; gap: 14px; align-content: start; padding: var(--gap); border: 1px solid var(--line);
  border-radius: 12px; background: var(--card); }
.card header { display: grid; gap: 6px; align-content: start; }
.finding { gap: var(--gap); border-top: 3px solid var(--tone); scroll-margin-top: 16px; }
.finding h3 { font-size: 19px; }
.finding :is(p, pre, .timeline) + :is(p, pre, ul, .file) { margin-top: 8px; }
.id { margin-left: auto; color: var(--muted); font: 12px var(--mono); }
.location { font-weight: 700; }
.panel { padding: 12px 14px; border-radius: 8px; background: var(--tint); }
.panel h4 { margin-bottom: 2px; color: var(--tone); }
.panel pre { background: var(--card); }
.panel .downloads a { background: var(--card); }
.problems { margin-top: 16px; }
.copy { -webkit-user-select: all; user-select: all; }

.mark { display: inline-grid; place-items: center; flex: none; width: 20px; height: 20px; border-radius: 50%;
  background: var(--tint); color: var(--tone); font-size: 12px; font-weight: 700; line-height: 1; vertical-align: 1px; }
.badges { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
.badge { display: inline-block; padding: 1px 9px; border-radius: 10px; background: var(--tint); color: var(--tone);
  font-size: 12px; font-weight: 600; line-height: 20px; }

.steps { padding-left: 28px; list-style: decimal; font-size: 14px; }
.steps li { padding: 1px 0 1px 2px; }
.steps li::marker { color: var(--muted); font-size: 12px; }
.steps:not(.recorded) li:last-child { font-weight: 600; }
.replays { display: grid; grid-template-columns: auto 1fr; align-items: center; gap: 6px 14px; }
.replays dd, .tally { display: flex; flex-wrap: wrap; align-items: center; gap: 3px; font-size: 14px; }
.tally { margin-right: 8px; }
.tally span { width: 22px; border-radius: 5px; background: var(--tint); color: var(--tone); font-size: 12px;
  font-weight: 700; line-height: 22px; text-align: center; }

.rows li { display: flex; justify-content: space-between; align-items: baseline; gap: 12px; padding-block: 8px;
  font-size: 14px; }
.rows li:first-child { padding-top: 0; }
.rows li:last-child { padding-bottom: 0; }
.rows li + li { border-top: 1px solid var(--line); }
.rows .impacted { flex-wrap: wrap; gap: 4px 12px; }
.rows :is(.duration, .id) { flex: none; }
.rows .id { max-width: 30%; }
.noted { flex: 1; min-width: 0; display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
.commands { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 4px; }
.commands code { padding: 1px 7px; border-radius: 5px; background: var(--sunken); }
.downloads { display: flex; flex-wrap: wrap; gap: 6px; }
.downloads a { display: block; padding: 5px 11px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px;
  text-decoration: none; }
.downloads a:hover { border-color: var(--accent); }

.workflow { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 14px var(--gap); }
.fold > summary { padding-block: 2px; color: var(--accent); font-size: 14px; }
.fold[open] > summary { margin-bottom: 8px; }
@media (max-width: 720px) { .workflow { grid-auto-flow: row; } }
`;
