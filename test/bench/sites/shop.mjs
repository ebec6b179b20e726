// A static site behind nginx, made unlike the magazine: 22 KB of dense markup, with prices, tables, pictures and little prose.
import { staticSite } from './files.mjs';
import { dice, slug, times, words } from './text.mjs';

const PAGE_BYTES = 22_000;
const CHILDREN = 20;

const nameOf = (n) => `${words(dice(n), 2)} ${n}`;
const pathOf = (n) => (n === 0 ? '/' : `/products/${slug(dice(n), 2)}-${n}/`);
const priceOf = (n) => `${5 + dice(n)(400)},${10 + dice(-n)(90)}&nbsp;€`;

const entry = (n) => `<li class="nav-item"><a class="nav-link" href="${pathOf(n)}"><span>${nameOf(n)}</span></a></li>`;

const card = (n) => `<div class="col col-md-3"><div class="card" data-product="${n}">
  <a href="${pathOf(n)}"><img src="/media/${n}.jpg" alt="${nameOf(n)}" width="240" height="240" loading="lazy"></a>
  <h3 class="card-title"><a href="${pathOf(n)}">${nameOf(n)}</a></h3><span class="price">${priceOf(n)}</span>
</div></div>\n`;

function page(n, pages) {
  const roll = dice(pages + n);
  const shown = times(CHILDREN, (i) => (n * CHILDREN + i + 1 < pages ? n * CHILDREN + i + 1 : roll(pages)));
  const top = `<!DOCTYPE html>
<html lang="de"><head><meta charset="utf-8"><title>${nameOf(n)} – Der Laden</title>
<script type="application/ld+json">{"@type":"Product","name":"${nameOf(n)}","sku":"${n}"}</script></head>
<body><div id="header"><ul class="navbar">${times(Math.min(30, pages), entry).join('\n')}</ul></div>
<div class="container"><h1>${nameOf(n)}</h1><p class="price">${priceOf(n)}</p><p>${words(roll, 60)}. Größe: ${roll(60)}</p>
<table class="facts">\n`;
  const bottom = `</table><div class="row">${shown.map(card).join('')}</div></div>
<div id="footer">&copy; Der Laden &middot; Alle Preise inkl. 19 % MwSt.</div></body></html>\n`;
  let facts = '';
  while (top.length + facts.length + bottom.length < PAGE_BYTES - 100)
    facts += `<tr class="fact"><th scope="row">${words(roll, 2)}</th><td class="value">${roll(5000)} ${words(roll, 1)}</td></tr>\n`;
  return top + facts + bottom;
}

export const shop = (pages) => staticSite({ name: 'shop', generator: import.meta.url, pathOf, page }, pages);
