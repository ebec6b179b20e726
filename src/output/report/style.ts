export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --line: #e2e5ea; --soft: #f0f2f5; --text: #181c24; --dim: #59626f; --link: #1c5bc4;
  --good: #0b6b53; --good-back: #dcf4ec; --good-bar: #1fa583;
  --warn: #835000; --warn-back: #fdefd0; --warn-bar: #e9a426;
  --bad: #b0232f; --bad-back: #fde5e6; --bad-bar: #e4565f;
  --plain: #47505e; --plain-back: #eaedf2; --plain-bar: #a3aebe;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --line: #2a303a; --soft: #21262f; --text: #e7eaef; --dim: #9ba5b4; --link: #8ab6ff;
    --good: #6fdcbb; --good-back: #12362e; --good-bar: #2bb08e;
    --warn: #f3c56b; --warn-back: #3a2d12; --warn-bar: #d99a2b;
    --bad: #ff9ba0; --bad-back: #421d22; --bad-bar: #e0616a;
    --plain: #bcc5d2; --plain-back: #2a303b; --plain-bar: #657184;
  }
}
.good { --ink: var(--good); --back: var(--good-back); --bar: var(--good-bar); }
.warn { --ink: var(--warn); --back: var(--warn-back); --bar: var(--warn-bar); }
.bad { --ink: var(--bad); --back: var(--bad-back); --bar: var(--bad-bar); }
.plain { --ink: var(--plain); --back: var(--plain-back); --bar: var(--plain-bar); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 4rem; -webkit-text-size-adjust: 100%; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1.75rem 1.5rem 3rem; background: var(--page); color: var(--text);
  font: 0.9375rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1, h2, h3, p, ul { margin: 0; padding: 0; }
ul { list-style: none; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 4px; }
code, .url, .hop { font: 0.8125rem/1.6 var(--mono); }
code { padding: 0.1rem 0.35rem; border-radius: 5px; background: var(--soft); color: var(--text); }
.command { user-select: all; -webkit-user-select: all; }
i { display: block; background: var(--bar); print-color-adjust: exact; forced-color-adjust: none; }
summary, button, select { cursor: pointer; }

header { margin-bottom: 1.25rem; }
.brand { color: var(--dim); font-size: 0.75rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }
.heading { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.9rem; }
h1 { font-size: 2rem; line-height: 1.3; letter-spacing: -0.02em; }
.outcome, .badge { border-radius: 1rem; background: var(--back); color: var(--ink); font-weight: 600; white-space: nowrap; }
.outcome { padding: 0.2rem 0.8rem; }
.outcome::before { content: ""; display: inline-block; width: 0.55em; height: 0.55em; margin: 0 0.45em 0.08em 0; border-radius: 50%; background: var(--bar); }
.badge { display: inline-block; padding: 0.05rem 0.55rem; font-size: 0.8125rem; }
.lead, .note, .aside, .such, footer { color: var(--dim); }
.note, footer { font-size: 0.875rem; }
.note { margin-top: 0.75rem; }
.aside { display: block; font-size: 0.8125rem; }
footer { display: grid; gap: 0.4rem; margin-top: 1.5rem; }

main, .pair, .figures { display: grid; gap: 1rem; grid-template-columns: minmax(0, 1fr); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
.figures { grid-template-columns: repeat(4, minmax(0, 1fr)); }
.card, .figure, .verdict { padding: 1.1rem 1.25rem; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
h2 { font-size: 1.0625rem; }
.total { margin-left: 0.3rem; color: var(--dim); font-weight: 400; }
.card > .lead { margin-top: 0.1rem; font-size: 0.875rem; }
.verdict { display: grid; gap: 0.3rem; border-color: var(--bar); background: var(--back); }
.verdict h2 { color: var(--ink); }
.verdict p { white-space: pre-line; }
.figure { display: grid; align-content: start; padding-block: 0.9rem; color: var(--dim); }
a.figure:hover { border-color: var(--link); text-decoration: none; }
.figure b { color: var(--text); font-size: 2rem; line-height: 1.25; letter-spacing: -0.02em; }
.figure small { font-size: 0.8125rem; }
.items { display: grid; grid-template-columns: auto minmax(0, 1fr); align-items: baseline; gap: 0.5rem 0.7rem; margin-top: 0.7rem; }
.items li { display: grid; grid-column: span 2; grid-template-columns: subgrid; align-items: baseline; }
.items .badge { min-width: 2.4rem; text-align: center; }
.items a:not(.url) { font-weight: 600; }
.such .url, .aside .url { color: inherit; }

nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0.1rem; margin: -0.5rem 0; padding: 0.5rem 0.25rem; background: var(--page); }
nav a { padding: 0.35rem 0.7rem; border-radius: 8px; color: var(--dim); font-size: 0.875rem; font-weight: 600; white-space: nowrap; }
nav a:hover { background: var(--plain-back); color: var(--text); text-decoration: none; }

.key { display: inline-flex; align-items: center; gap: 0.35rem; margin-right: 1rem; }
.key i { width: 0.6rem; height: 0.6rem; border-radius: 2px; }
.plot { display: grid; grid-template: 8rem auto / auto minmax(0, 1fr); gap: 0.3rem 0.6rem; margin-top: 1.4rem; color: var(--dim); font-size: 0.75rem; }
.scale { display: flex; flex-direction: column; justify-content: space-between; line-height: 0; text-align: right; white-space: nowrap; }
.columns { display: flex; border-bottom: 1px solid var(--line); background: linear-gradient(var(--line) 1px, transparent 1px) 0 0 / 100% 50%; }
.columns span { display: flex; flex: 1; align-items: end; justify-content: center; min-width: 0; }
.columns span:hover { background: var(--soft); }
.columns b { position: absolute; bottom: 100%; left: 50%; translate: -50%; color: var(--text); font-style: normal; white-space: nowrap; }
.columns i { position: relative; width: 72%; max-width: 3.5rem; min-height: 5px; border-radius: 3px 3px 0 0; }
.days { display: flex; grid-column: 2; justify-content: space-between; }
.days :only-child { margin: auto; }
.bars { display: grid; grid-template-columns: fit-content(62%) minmax(0, 1fr) auto; gap: 0.3rem 0.8rem; margin-top: 0.8rem; font-size: 0.875rem; }
.bars li { display: grid; grid-column: span 3; grid-template-columns: subgrid; align-items: center; }
.bars b, .folder b { font-weight: 600; text-align: right; white-space: nowrap; }
.track { display: flex; height: 0.6rem; }
.bars i { min-width: 3px; border-radius: 3px; }

.tree { font-size: 0.875rem; }
.folder { display: grid; grid-template-columns: minmax(0, 1fr) 40% 5rem 5rem; align-items: center; gap: 0.5rem; padding: 0.3rem 0; border-top: 1px solid var(--line); list-style: none; }
.folder::-webkit-details-marker { display: none; }
summary.folder:hover { background: var(--soft); }
.folder .track { overflow: hidden; border-radius: 3px; }
.folder:not(.head) .track { background: var(--soft); }
.folder.head { border: 0; }
.head, .out { color: var(--dim); text-align: right; }
.name { position: relative; margin-left: calc(var(--level) * 1.1rem); padding-left: 1.2rem; font: 0.8125rem/1.6 var(--mono); }
.name em { color: var(--dim); }
summary > .name::before { content: ""; position: absolute; top: 0.4rem; left: 0.2rem; width: 0.4rem; height: 0.4rem; border: solid var(--dim); border-width: 0 2px 2px 0; rotate: -45deg; }
[open] > summary > .name::before { rotate: 45deg; }

table { width: 100%; margin-top: 0.6rem; border-collapse: collapse; table-layout: fixed; font-size: 0.875rem; }
th, .head { color: var(--dim); font-size: 0.75rem; font-weight: 600; }
th, td { padding: 0.45rem 1rem 0.45rem 0; text-align: left; vertical-align: baseline; }
td { border-top: 1px solid var(--line); overflow: hidden; }
td :focus-visible { outline-offset: -1px; }
.list th:nth-child(2) { width: 9.5rem; }
.later { margin-top: 0; }
.hop { color: var(--dim); white-space: nowrap; }
.more > summary { width: fit-content; margin-top: 0.4rem; padding: 0.2rem 0; color: var(--link); font-size: 0.875rem; }
.all th:nth-child(2), .all th:nth-child(5) { width: 22%; }
.all th:nth-child(3) { width: 4rem; }
.all th:nth-child(4) { width: 7rem; }
.controls { display: flex; flex-wrap: wrap; gap: 0.6rem; margin-top: 0.7rem; }
label { display: grid; flex: 1 1 12rem; gap: 0.15rem; color: var(--dim); font-size: 0.75rem; font-weight: 600; }
.wide { flex-grow: 6; }
input, select, button { width: 100%; height: 2.5rem; padding: 0 0.7rem; border: 1px solid var(--plain-bar); border-radius: 8px; background: var(--card); color: var(--text); font: inherit; font-size: 1rem; font-weight: 400; }
button { margin-top: 0.5rem; border-color: var(--line); color: var(--link); font-size: 0.875rem; font-weight: 600; }
button:hover { background: var(--soft); }
p > button, .copyable button { width: auto; height: 1.7rem; margin: 0; padding: 0 0.55rem; font-size: 0.8125rem; }
.card:focus, .group:focus { outline: none; }
.group { margin-top: 1.1rem; }
h3, .group > .lead { font-size: 0.875rem; }
#unseen { margin-top: 0.75rem; padding-block: 0.7rem; font-size: 0.875rem; }
td .more > summary { margin: 0; padding: 0; font-size: 0.8125rem; }
.advice { font-size: 0.8125rem; }
.advice code { display: inline-block; }
.carriers { max-height: 20rem; overflow-y: auto; }

.kinds th:first-child { width: 34%; }
.kinds th:last-child { width: 33%; }
.kinds td { padding-block: 0.6rem; }
.kinds td:last-child { padding-right: 0; }
.kind { font-weight: 600; }
.kinds .track { height: 0.35rem; margin: 0.25rem 0; }
.kinds .track i:not([style$=":0.00%"]) { min-width: 2px; }
.kinds .badge { margin-bottom: 0.2rem; }
.kinds tr:has(:checked) { background: var(--soft); }
.titles { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.ticks { display: flex; flex-wrap: wrap; gap: 0 0.9rem; }
.tick { display: inline-flex; flex: none; align-items: center; gap: 0.3rem; padding-bottom: 0.25rem; color: var(--text); font-size: 0.8125rem; font-weight: 400; cursor: pointer; }
.tick input { width: 1rem; height: 1rem; margin: 0; }
.caution { color: var(--warn); }
#choice { position: sticky; bottom: 0.5rem; display: grid; gap: 0.35rem; max-height: 45vh; margin-top: 0.8rem; padding: 0.8rem 1rem; overflow-y: auto; border: 1px solid var(--link); border-radius: 10px; background: var(--card); box-shadow: 0 2px 14px #0003; font-size: 0.875rem; }
.copyable { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr) auto; align-items: baseline; gap: 0.5rem; color: var(--dim); }
.copyable code { white-space: pre-wrap; }
.sites th:first-child { width: 30%; }
.sites th:nth-child(2) { width: 16%; }
.sites th:nth-child(3) { width: 21%; }
.sites th:nth-child(4) { width: 9%; }
td .badge { white-space: normal; baseline-source: first; }
.review th:nth-child(-n + 2) { width: 29%; }
.review mark { padding: 0.05rem 0.2rem; border-radius: 4px; background: var(--warn-back); color: var(--text); -webkit-box-decoration-break: clone; box-decoration-break: clone; }

@media (max-width: 44rem) {
  body { padding: 1.1rem 0.75rem 2rem; }
  h1, .figure b { font-size: 1.5rem; }
  main, .pair, .figures { gap: 0.6rem; }
  html { scroll-padding-top: 0.5rem; }
  nav { position: static; gap: 0.35rem; margin: 0; padding: 0; }
  nav a { border: 1px solid var(--line); background: var(--card); }
  .kinds td, .review td, .sites td:first-child { flex-basis: 100%; min-width: 0; }
  .kinds td { padding: 0; }
  .kinds tr td:last-child::before { content: none; }
  .tick { padding: 0.45rem 0; }
  .copyable { grid-template-columns: minmax(0, 1fr) auto; gap: 0 0.5rem; }
  .copyable code { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .copyable span { grid-column: span 2; font-size: 0.75rem; }
  .figures { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .card, .figure, .verdict { padding: 0.8rem 0.9rem; }
  .folder { grid-template-columns: minmax(0, 1fr) 4.2rem 4.2rem; }
  .folder .track, td:empty { display: none; }
  thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.1rem 0.8rem; padding: 0.55rem 0; border-top: 1px solid var(--line); }
  td { padding: 0; border: 0; }
  .list td:first-child { flex: 1 1 55%; }
  .list td:last-child, .all td:first-child, .all td:last-child { flex-basis: 100%; }
  td:nth-child(n + 3)::before, .sites td:nth-child(2)::before, .review td:nth-child(2)::before { content: attr(data-label); margin-right: 0.4rem; color: var(--dim); font-size: 0.75rem; }
  .all td:nth-child(2) .aside { display: inline; margin-left: 0.4rem; }
  .all td:nth-child(3)::before { content: "Depth"; }
  .all td:nth-child(4)::before { content: "lastmod"; }
  .all td:nth-child(5)::before { content: "Referrer"; }
}
@media print {
  nav, .controls, .ticks, button { display: none; }
}
`;
