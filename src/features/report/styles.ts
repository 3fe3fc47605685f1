// A string and not a .css file, because each report carries its own copy. The Workspace builds on the same rules.

const THEME = `
:root {
  color-scheme: light dark;
  --page: #f8f7f4; --card: #fff; --well: #f3f2ee; --line: #e2e0d9; --ink: #1d1c1a; --soft: #605d57;
  --good: #176b3d; --bad: #b3261e; --warn: #8a5200; --busy: #3350c4;
  --sans: Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", Arial, sans-serif;
  --mono: "JetBrains Mono", ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #131417; --card: #1b1c20; --well: #23252a; --line: #31333a; --ink: #e9e8e5; --soft: #a4a5aa;
    --good: #62cf92; --bad: #ff9188; --warn: #edb659; --busy: #9bb0ff;
  }
}
.good { --tone: var(--good); } .bad, .blocker { --tone: var(--bad); } .warn, .major { --tone: var(--warn); }
.busy, .minor { --tone: var(--busy); } .quiet, .nit { --tone: var(--soft); }
`;

const BASE = `
*, ::before, ::after { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 var(--sans); overflow-wrap: anywhere; }
h1, h2, h3, p, ul, ol, dl, dd, pre, figure { margin: 0; }
b, strong { font-weight: 600; }
b.bad { color: var(--tone); }
a { color: var(--busy); text-decoration: none; } a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--busy); outline-offset: 2px; }
code, pre, .place, .line { font-family: var(--mono); font-variant-ligatures: none; }
code { font-size: .88em; padding: .08em .32em; border-radius: 4px; background: var(--well); }
pre { font-size: 13px; white-space: pre-wrap; tab-size: 2; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.padded { padding: 18px 20px; }
.empty { padding: 24px 20px; color: var(--soft); text-align: center; }
.lead { color: var(--soft); font-size: 14px; }
.section { margin-top: 36px; }
.section > h2 { font-size: 18px; font-weight: 600; letter-spacing: -.01em; margin-bottom: 12px; }
.section > .lead { margin: -10px 0 12px; }
.section h3 { font-size: 14px; font-weight: 600; margin: 20px 0 8px; }
.section h3 span, .count { color: var(--soft); font-weight: 400; margin-left: 4px; }
.prose { max-width: 86ch; } .prose > * + * { margin-top: .7em; } .prose li + li { margin-top: .3em; }
.prose ul, .prose ol { padding-left: 1.4em; }
.prose pre { padding: 10px 12px; border-radius: 6px; background: var(--well); }
.prose table { width: auto; } .prose :is(th, td) { white-space: normal; overflow-wrap: break-word; vertical-align: top; }
.prose .subhead { font-weight: 600; } .prose .subhead:not(:first-child) { margin-top: 1.2em; }
`;

const MARKS = `
.sign, .tag, .vote > .good, .vote > .bad { background: color-mix(in srgb, var(--tone) 11%, transparent); }
.sign { display: inline-grid; place-items: center; flex: none; width: 18px; height: 18px; border-radius: 50%;
  color: var(--tone); font: 700 11px/1 var(--sans); }
.status { display: inline-flex; align-items: center; gap: 6px; color: var(--tone); font-weight: 500; vertical-align: top; }
.tag { padding: 1px 7px; border-radius: 5px; color: var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; }
.tag.blocker { background: var(--tone); color: var(--card); }
.track { display: block; min-width: 90px; height: 8px; border-radius: 4px; background: var(--well); overflow: hidden; }
.track > span { display: block; min-width: 3px; height: 100%; border-radius: 4px; background: var(--tone); }
.callout { margin-top: 16px; padding: 10px 16px; border: 1px solid color-mix(in srgb, var(--tone) 30%, transparent);
  border-radius: 10px; background: color-mix(in srgb, var(--tone) 7%, var(--card)); font-size: 14px; }
.callout h2 { color: var(--tone); font-size: 14px; font-weight: 600; margin: 2px 0 4px; }
.notes { list-style: none; font-size: 14px; } .notes:not(.padded) { padding: 0; } .notes li + li { margin-top: 6px; }
`;

const OPENING = `
.report { max-width: 980px; margin: 0 auto; padding: 20px 24px 72px; }
.masthead, .masthead nav { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 4px 18px; }
.masthead, .masthead a { color: var(--soft); font-size: 13px; } .masthead b { color: var(--ink); margin-right: 6px; }
.run-title { margin-top: 10px; font-weight: 600; overflow-wrap: anywhere; }
.outcome { margin-top: 28px; display: grid; gap: 8px; }
.outcome h1 { font-size: clamp(26px, 5vw, 36px); font-weight: 700; letter-spacing: -.025em; line-height: 1.15; }
.todo { font-size: 17px; font-weight: 600; } .coverage { color: var(--soft); font-size: 14px; overflow-wrap: anywhere; }
.disagreement { padding-left: 12px; border-left: 3px solid var(--warn); font-size: 14px; }
.gate .status { font-weight: 600; margin-right: 6px; }
.gate .sign { background: var(--tone); color: var(--card); }
.facts { display: flex; flex-wrap: wrap; gap: 10px 40px; margin-top: 18px; padding: 12px 0; border-block: 1px solid var(--line); }
.facts dt { color: var(--soft); font-size: 12px; } .facts dd { font-weight: 600; font-variant-numeric: tabular-nums; }
`;

const ISSUES = `
.issue { scroll-margin-top: 72px; } .issue + .issue { margin-top: 8px; } .issue[open] + .issue { margin-top: 14px; }
.issue:target { border-color: var(--busy); }
.issue summary { display: grid; grid-template-columns: 30px 1fr 16px; gap: 4px 0; padding: 12px 18px; cursor: pointer;
  list-style: none; border-radius: 10px; }
summary::-webkit-details-marker { display: none; }
.issue summary::after { content: ""; grid-area: 1 / 3; justify-self: end; width: 7px; height: 7px; margin-top: 8px;
  border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.issue[open] summary::after { rotate: 45deg; }
.number { color: var(--soft); font-variant-numeric: tabular-nums; white-space: nowrap; overflow: hidden; }
.issue .claim { font-weight: 500; } .issue[open] .claim { font-weight: 600; }
.about { grid-column: 2; display: flex; flex-wrap: wrap; align-items: center; gap: 2px 12px; color: var(--soft); font-size: 13px; }
.place { font-size: 12.5px; } .issue[open] .repeated { display: none; }
.issue .body { display: grid; gap: 12px; padding: 0 18px 14px 48px; } .issue .body:empty { display: none; }
.issue footer { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px;
  padding: 8px 18px 8px 48px; border-top: 1px solid var(--line); color: var(--soft); font-size: 13px; }
.excerpt { border: 1px solid var(--line); border-radius: 7px; overflow: hidden; }
.excerpt figcaption { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 2px 12px;
  padding: 5px 12px; border-bottom: 1px solid var(--line); background: var(--well); font-size: 12.5px; }
.excerpt > div { display: flex; gap: 16px; padding: 9px 12px; }
.excerpt.not-found { border-style: dashed; } .excerpt.not-found pre { color: var(--soft); }
.proof { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; } .proof .caveat { color: var(--soft); }
.proof > .caveat { font-size: 13px; } .listing .place { white-space: pre-wrap; }
.listing pre { max-height: 22em; padding: 8px 12px; overflow: auto; }
.diff pre { padding: 6px 0; } .diff pre span { display: block; padding: 0 12px; color: var(--tone); }
.diff pre :is(.good, .bad) { background: color-mix(in srgb, var(--tone) 9%, transparent); }
.line { flex: none; color: var(--soft); font-size: 13px; user-select: none; }
.remarks { color: var(--soft); font-size: 14px; font-style: italic; }
.voices { display: grid; gap: 5px; padding: 0; font-size: 14px; color: var(--soft); }
.voices li { display: flex; gap: 8px; } .voices .sign { margin-top: 2px; } .voices b { color: var(--ink); }
`;

const TABLES = `
.scroller { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; }
th, td { padding: 6px 10px; text-align: left; white-space: nowrap; }
tr > :first-child { padding-left: 16px; } tr > :last-child { padding-right: 16px; }
thead th { padding-block: 9px; color: var(--soft); font-size: 12px; font-weight: 500; vertical-align: bottom; }
tbody th { font-weight: 500; } tbody tr { border-top: 1px solid var(--line); }
.figure { text-align: right; font-variant-numeric: tabular-nums; } .wide { width: 60%; }
.matrix tbody th { width: 100%; min-width: 150px; max-width: 0; overflow: hidden; text-overflow: ellipsis;
  color: var(--soft); font-weight: 400; }
.matrix tbody th > :first-child { font-weight: 600; margin-right: 4px; } .matrix b { color: var(--ink); }
.matrix .vote { padding-inline: 4px; text-align: center; } td.vote { padding-block: 3px; color: var(--soft); }
td.vote > * { display: inline-block; min-width: 30px; padding: 2px 0; border: 0; border-radius: 5px; color: var(--tone);
  font: inherit; font-weight: 600; }
@media screen {
  .scroller:has(.matrix) { max-height: calc(100vh - 84px); }
  .matrix thead { position: sticky; top: 0; background: var(--card); box-shadow: 0 1px var(--line); }
}
.crowded th.vote span { writing-mode: vertical-rl; rotate: 180deg; }
@media (max-width: 640px) {
  .matrix :is(.raiser, tbody .claim) { display: none; } .matrix tbody th { width: auto; min-width: 0; max-width: none; }
  .matrix th.vote span { writing-mode: vertical-rl; rotate: 180deg; } .matrix tr > :not(.vote, :first-child) { padding-inline: 6px; }
  .report { padding-inline: 14px; } .facts { column-gap: 18px; font-size: 14px; } .padded { padding: 14px; }
  .issue summary { grid-template-columns: 26px 1fr 16px; } .issue :is(summary, .body, footer) { padding-inline: 14px; }
}
@media print { .masthead nav { display: none; } .issue { break-inside: avoid; } ::details-content { content-visibility: visible; } }
`;

export const REPORT_STYLES = [THEME, BASE, MARKS, OPENING, ISSUES, TABLES].join('');
