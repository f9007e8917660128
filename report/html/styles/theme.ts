/** Colours, type and the frame of the page. A tone's class sets `--tone` for text and `--tint` for what is behind it. */
export const theme = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --sunken: #f2f4f7; --line: #dde1e7; --text: #171b22; --muted: #565f6d;
  --accent: #2450c8; --accent-tint: #edf2ff;
  --good: #116a37; --good-tint: #e7f6ec; --bad: #b81d2a; --bad-tint: #fdeeee; --warn: #825100; --warn-tint: #fdf3d9;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
  --gap: 20px;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #161b22; --sunken: #1e242d; --line: #303845; --text: #e7ebf0; --muted: #a0aab8;
    --accent: #8fb2ff; --accent-tint: #18233c;
    --good: #66d68f; --good-tint: #13291e; --bad: #ff9492; --bad-tint: #33191d; --warn: #edc05c; --warn-tint: #2f2611;
  }
}
@media (max-width: 720px) { :root { --gap: 14px; } }
.good { --tone: var(--good); --tint: var(--good-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.warn { --tone: var(--warn); --tint: var(--warn-tint); }
.note { --tone: var(--accent); --tint: var(--accent-tint); }
.plain { --tone: var(--muted); --tint: var(--sunken); }
b.good, b.warn { color: var(--tone); }

* { box-sizing: border-box; margin: 0; min-width: 0; }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
h2 { font-size: 20px; letter-spacing: -.01em; }
h3 { font-size: 16px; line-height: 1.35; }
h4, h5, figcaption, dt { font-size: 13px; font-weight: 600; color: var(--muted); }
h4 { margin-bottom: 6px; }
a { color: var(--accent); text-underline-offset: 2px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
ul, ol { padding: 0; list-style: none; }
code, pre, .output { font: 13px/1.55 var(--mono); white-space: pre-wrap; tab-size: 2; }
pre { padding: 10px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken); }
summary { cursor: pointer; }
.muted, .remark, footer { color: var(--muted); font-size: 13px; }
.duration { color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }

.column { max-width: 1120px; margin-inline: auto; padding-inline: var(--gap); }
section { display: grid; gap: 12px; margin-top: 40px; scroll-margin-top: 16px; }
footer { padding-block: 40px; }
.stack { display: grid; gap: var(--gap); align-content: start; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: var(--gap); }
@media (max-width: 720px) { .pair { grid-template-columns: 1fr; } }
`;
