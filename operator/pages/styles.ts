import { componentStyles } from "../../report/html/styles/components.ts";
import { theme } from "../../report/html/styles/theme.ts";

/** The report's look, and what only the operator's own pages have. */
export const styles = `${theme}${componentStyles}
.bar { border-bottom: 1px solid var(--line); background: var(--card); }
.bar .column { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 20px; min-height: 52px; padding-block: 8px; }
.bar nav { display: flex; gap: 4px; }
.bar nav a { padding: 5px 10px; border-radius: 8px; color: var(--text); text-decoration: none; }
.bar nav a:is(:hover, [aria-current]) { background: var(--sunken); }
.bar nav a[aria-current] { font-weight: 600; }
.bar form { display: flex; align-items: center; gap: 10px; margin-left: auto; }
.bar button { flex: none; min-height: 32px; padding-block: 0; font-size: 13px; }
main { padding-bottom: 56px; }
.heading { margin-top: 32px; color: var(--text); font-size: 28px; }

button, select, input, .button { min-height: 38px; max-width: 100%; padding: 7px 12px; border: 1px solid var(--line);
  border-radius: 8px; background: var(--card); color: var(--text); font: inherit; font-size: 14px; }
button, .button { display: inline-block; font-weight: 600; text-decoration: none; cursor: pointer; }
:is(button, .button):hover { border-color: var(--accent); }
.primary { border-color: var(--accent); background: var(--accent); color: var(--card); }
.primary:focus-visible { outline-offset: 2px; }
.filters, .actions, .pager { display: flex; flex-wrap: wrap; align-items: end; gap: 10px; }
.filters { margin-block: 18px; }
.filters div { display: grid; gap: 3px; }
.filters label { color: var(--muted); font-size: 13px; font-weight: 600; }
.filters select { width: 100%; max-width: 340px; }
.actions { margin-top: 10px; }
.pager { align-items: center; margin-top: 14px; }
.pager p { margin-right: auto; }

.listing { width: 100%; border: 1px solid var(--line); border-radius: 12px; border-spacing: 0; background: var(--card);
  font-size: 14px; }
.listing :is(th, td) { padding: 9px 14px; text-align: left; vertical-align: top; }
.listing th { color: var(--muted); font-size: 13px; font-weight: 600; white-space: nowrap; }
.listing td { border-top: 1px solid var(--line); }
.listing a { font-weight: 600; text-decoration: none; }
.listing a:hover { text-decoration: underline; }
.listing .commands { margin-top: 0; }
.listing .muted { display: block; }
.listing :is(time, .badge, .whole) { white-space: nowrap; font-variant-numeric: tabular-nums; }
@media (max-width: 720px) {
  .listing, .listing tbody { display: block; }
  .listing thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .listing tbody tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; padding: 12px 14px; }
  .listing tr + tr { border-top: 1px solid var(--line); }
  .listing td { padding: 0; border: 0; }
  .listing td:empty { display: none; }
  .listing .wide { flex-basis: 100%; }
}

.notice { max-width: 600px; margin: 56px auto 0; border-top: 3px solid var(--tone); }
.notice .heading { margin: 0; font-size: 24px; }
.stages { display: flex; gap: 6px; max-width: 560px; margin-top: 6px; }
.stages li { flex: 1 1 auto; padding-top: 6px; border-top: 4px solid var(--line); color: var(--muted); font-size: 13px; }
.stages .reached { border-color: var(--tone); }
.stages [aria-current] { color: var(--text); font-weight: 600; }
.subject { font-size: 17px; font-weight: 600; }
#trouble { position: sticky; top: 0; z-index: 1; border-radius: 0; color: var(--tone); text-align: center; }
#trouble:empty { padding: 0; }
#log { max-height: 70vh; overflow-y: auto; padding: 12px 14px; border: 1px solid var(--line); border-radius: 12px;
  background: var(--card); font: 13px/1.6 var(--mono); }
#log:empty::before { content: "Nothing yet."; color: var(--muted); }
#log div { min-height: 1.6em; white-space: pre-wrap; }
#log .side { padding-left: 2ch; color: var(--muted); }
#log b { color: var(--accent); font-weight: 400; }
`;
