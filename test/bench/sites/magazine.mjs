// A static site behind nginx. A page has 22 KB and 80 links: 36 in menus that all pages share, 44 of its own.
import { staticSite } from './files.mjs';
import { dice, slug, times, words } from './text.mjs';

const PAGE_BYTES = 22_000;
const CHILDREN = 8;
const SECTIONS = times(24, (i) => slug(dice(-1 - i), 2));
const ASSETS = {
  '/assets/site.css': 'body { font: 1rem/1.5 serif; margin: 0 auto; max-width: 60rem }\n',
  '/assets/site.js': "document.documentElement.classList.add('js');\n",
  '/assets/logo.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>\n',
};

const titleOf = (n) => words(dice(n), 3);
const pathOf = (n) => (n === 0 ? '/' : `/${SECTIONS[n % SECTIONS.length]}/${slug(dice(n), 3)}-${n}.html`);

const anchor = (n, href = pathOf(n)) => `<a href="${href}">${titleOf(n)}</a>`;
const list = (name, pages) =>
  `<ul class="${name}">\n${pages.map((n) => `  <li class="${name}__item">${anchor(n)}</li>\n`).join('')}</ul>`;

function sentence(roll) {
  const extras = [
    () => `<em>${words(roll, 2)}</em>`,
    () => `<strong>${words(roll, 1)}</strong>`,
    () => `<code>${words(roll, 1)}()</code>`,
    () => `&amp; ${roll(2000)}`,
    () => `“${words(roll, 2)}” – café`,
  ];
  return `${words(roll, 3 + roll(6))} ${extras[roll(12)]?.() ?? 'and'} ${words(roll, 3 + roll(6))}.`;
}

function page(n, pages) {
  const roll = dice(pages + n);
  const any = () => roll(pages);
  const run = (first, length) => times(length, (i) => (first + i) % pages);
  const top = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(n)} | The Magazine</title>
<meta name="description" content="${words(roll, 16)}">
<meta property="og:title" content="${titleOf(n)}">
<link rel="stylesheet" href="/assets/site.css">
<script src="/assets/site.js" defer></script>
<script>window.dataLayer = window.dataLayer || []; dataLayer.push({ article: ${n} });</script>
</head>
<body class="article">
<header class="masthead"><img src="/assets/logo.svg" alt="The Magazine" width="120" height="40">
<nav aria-label="Sections">${list('menu', run(0, 25))}</nav></header>
<div class="layout"><main id="content">
<nav aria-label="You are here">${list('trail', [0, Math.max(0, Math.floor((n - 1) / CHILDREN))])}</nav>
<article><h1>${titleOf(n)}</h1>
`;
  const bottom = `</article>
<section><h2>Read on</h2>${list('cards', run(n * CHILDREN + 1, CHILDREN))}</section>
<nav aria-label="Neighbours">${list('pager', [(n + pages - 1) % pages, (n + 1) % pages])}</nav>
</main>
<aside><h2>Related</h2>${list('related', times(12, any))}</aside></div>
<footer>${list('links', run(25, 11))}<p>&copy; The Magazine. All rights reserved.</p></footer>
</body>
</html>
`;

  // Links in the text are relative, and some lead to a heading.
  const inText = times(20, any).map((to) => anchor(to, `..${pathOf(to)}${roll(4) === 0 ? '#part-4' : ''}`));
  let article = '';
  for (let part = 0; inText.length > 0 || top.length + article.length + bottom.length < PAGE_BYTES - 300; part++) {
    if (part % 4 === 0) article += `<h2 id="part-${part}">${words(roll, 4)}</h2>\n`;
    article += `<p>${times(1 + roll(4), () => sentence(roll)).join(' ')} ${inText.pop() ?? ''} ${sentence(roll)}</p>\n`;
  }
  return top + article + bottom;
}

export const magazine = (pages) =>
  staticSite({ name: 'magazine', generator: import.meta.url, pathOf, page, assets: ASSETS }, pages);
