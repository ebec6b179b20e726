// Sites that are computed on request. Each kind is a function of a size, and gives `pages`, how many of the numbered
// pages belong in the sitemap; `reply(path, origin)`, which returns `{ status, headers, body }` or nothing for 404;
// if some numbers are left out, `listed(n)`; and if the pages have other addresses, `pathOf(n)`. A reply that no server
// library would write is `{ raw }`.
import { dice, times, words } from './text.mjs';

const CHILDREN = 10;

export const pathOf = (n) => (n === 0 ? '/' : `/items/${n}.html`);

function numberOf(path, pages) {
  const n = path === '/' ? 0 : Number(path.match(/^\/items\/([1-9]\d*)\.html$/)?.[1]);
  return n < pages ? n : undefined;
}

function html(seed, hrefs, head = '') {
  const roll = dice(seed);
  const title = words(roll, 4);
  const links = hrefs.map((href) => `<li><a href="${href}">${words(roll, 2)}</a></li>`).join('');
  const body = `<h1>${title}</h1><p>${words(roll, 30)}</p><ul>${links}</ul>`;
  return { body: `<!doctype html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>` };
}

/** Home, parent, two pages anywhere, and children: every page is a few clicks from the homepage. */
function treeLinks(n, pages, addressOf = pathOf) {
  const roll = dice(-n);
  const children = times(CHILDREN, (i) => n * CHILDREN + i + 1).filter((child) => child < pages);
  return [0, Math.max(0, Math.floor((n - 1) / CHILDREN)), roll(pages), roll(pages), ...children].map(addressOf);
}

/** A site of numbered pages, with `files` (path -> function of the origin) beside them. */
function numbered(pages, page, files = {}) {
  return {
    pages,
    files,
    reply(path, origin) {
      const n = numberOf(path, pages);
      return n === undefined ? files[path]?.(origin) : page(n);
    },
  };
}

const typed = (type, body) => ({ headers: { 'content-type': type }, body });

/** `entries` pieces of exactly `bytes` each. `entry(n, filler)` places the filler. */
function padded(entries, bytes, entry, seed = 0) {
  return times(entries, (i) => {
    const room = bytes - entry(i + 1, '').length;
    const filler = words(dice(seed + i), Math.ceil(room / 4)).slice(0, room);
    return entry(i + 1, filler);
  }).join('');
}

const tree = (pages, files) => numbered(pages, (n) => html(n, treeLinks(n, pages)), files);

/** The homepage links to every other page. */
const links = (size) => numbered(size + 1, (n) => html(n, n === 0 ? times(size, (i) => pathOf(i + 1)) : ['/']));

/** Pages that only a feed names, in entries of 5,000 bytes. */
function feed(size) {
  const item = (origin) => (n, filler) =>
    `<item><title>Item ${n}</title><link>${origin}${pathOf(n)}</link><pubDate>Fri, 01 Mar 2024 12:00:00 GMT</pubDate>` +
    `<description>&lt;p&gt;${filler}&lt;/p&gt;</description></item>\n`;
  const rss = (origin) =>
    `<?xml version="1.0"?><rss version="2.0"><channel><title>Items</title>${padded(size, 5000, item(origin))}</channel></rss>`;
  const declared = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">';
  return numbered(size + 1, (n) => html(n, ['/'], declared), {
    '/feed.xml': (origin) => typed('application/rss+xml', rss(origin)),
  });
}

/** Pages that only the site's own sitemap names, in entries of 1,000 bytes. */
function sitemap(size) {
  const url = (origin) => (n, filler) =>
    `<url><loc>${origin}${pathOf(n)}</loc><lastmod>2024-03-01</lastmod><image:image>` +
    `<image:loc>${origin}/pictures/${n}.jpg</image:loc><image:caption>${filler}</image:caption></image:image></url>\n`;
  const urlset = (origin) =>
    '<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" ' +
    `xmlns:image="http://www.google.com/schemas/sitemap-image/1.1">${padded(size, 1000, url(origin))}</urlset>`;
  return numbered(size + 1, (n) => html(n, ['/']), {
    '/robots.txt': (origin) => typed('text/plain', `Sitemap: ${origin}/catalogue.xml\n`),
    '/catalogue.xml': (origin) => typed('application/xml', urlset(origin)),
  });
}

const PLAIN_RULES = [
  (word, i) => `Disallow: /${word}-${i}/`,
  (word, i) => `Disallow: /items/*/${word}-${i}`,
  (word, i) => `Disallow: /*?${word}=${i}`,
  (word, i) => `Allow: /${word}/*-${i}.pdf$`,
];

/** `size` rules over a fixed site. Only the last matches anything, so all of them must be read. */
function robots(size, pages = 5000, shapes = PLAIN_RULES) {
  const rules = times(size - 1, (i) => shapes[i % shapes.length](words(dice(i), 1), i));
  // Pages 777, 1777 and so on have no children, so the rule hides nothing else.
  const text = ['User-agent: *', ...rules, 'Disallow: /items/*777.html$', ''].join('\n');
  return {
    ...tree(pages, { '/robots.txt': () => typed('text/plain', text) }),
    listed: (n) => n % 1000 !== 777,
  };
}

/** Rules made of single characters that every page's address has, though never in that order. */
function wildcards(size) {
  const pieces = (i) => [...i.toString(9).padStart(10, '0')].map((digit) => 'items/.hl'[digit]);
  return robots(size, 1000, [(_, i) => `Disallow: /*${pieces(i).join('*')}*l*i`]);
}

/** Each page also has a duplicate, a chain of two canonicals and a chain of two redirects. */
function aliases(pages) {
  const page = (n) => {
    const others = ['mirror', 'variant-b', 'moved-b'].map((folder) => `/${folder}${pathOf(n)}`);
    return html(n, [...treeLinks(n, pages), ...others]);
  };
  const variant = (seed, href) => html(seed, ['/'], `<link rel="canonical" href="${href}">`);
  const moved = (location) => ({ status: 301, headers: { location }, body: '' });
  const folders = {
    mirror: page,
    'variant-a': (n) => variant(pages + n, pathOf(n)),
    'variant-b': (n) => variant(2 * pages + n, `/variant-a${pathOf(n)}`),
    'moved-a': (n) => moved(pathOf(n)),
    'moved-b': (n) => moved(`/moved-a${pathOf(n)}`),
  };
  return {
    pages,
    reply(path) {
      const [, folder, rest] = path.match(/^(?:\/(mirror|variant-[ab]|moved-[ab]))?(.*)/);
      const n = numberOf(rest, pages);
      return n === undefined ? undefined : (folders[folder] ?? page)(n);
    },
  };
}

/** Every ten pages have a script and a parameter of their own. */
function scripts(pages) {
  const count = Math.ceil(pages / 10);
  // Without vowels, no name is a word that means something.
  const nameOf = (n) => `q${String(n % count).replace(/\d/g, (digit) => 'bcdfghjkmn'[digit])}`;
  const addressOf = (n) => (n === 0 ? '/' : `/${nameOf(n)}.php?${nameOf(n)}x=${n}`);
  return {
    pages,
    pathOf: addressOf,
    reply(path) {
      const n = Number(path.split('=')[1] ?? 0);
      return n < pages && addressOf(n) === path ? html(n, treeLinks(n, pages, addressOf)) : undefined;
    },
  };
}

/** Each of 16 pages has a header with a run of `size` carriage returns. */
function returns(size) {
  const pages = 17;
  return numbered(pages, (n) => {
    const page = html(n, treeLinks(n, pages));
    const head = `HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\nX-Note: a${'\r'.repeat(size)}b`;
    return n === 0 ? page : { raw: `${head}\r\n\r\n${page.body}` };
  });
}

/** Any other address answers 200 with a page that repeats it wherever a real page has its own text. */
function echoes(pages) {
  const frame = times(100, (i) => `<li>${words(dice(-i), 25)}</li>`).join('');
  const page = (title, text) => ({
    body: `<!doctype html><title>${title}</title><h1>${title}</h1><p>${text}</p><footer><ul>${frame}</ul></footer>`,
  });
  const site = numbered(pages, (n) => {
    const roll = dice(n);
    const anchors = treeLinks(n, pages).map((href) => `${words(roll, 8)} <a href="${href}">${words(roll, 2)}</a>`);
    return page(words(roll, 4), anchors.join(' '));
  });
  const missing = (path) => page(`No page at ${path}`, `We could not find ${path}. Try the <a href="/">homepage</a>.`);
  return { pages, reply: (path) => site.reply(path) ?? missing(path.replaceAll('<', '&lt;')) };
}

/** The homepage links to 16 pages, each with the markup that `textOf` gives for its number. */
function sixteen(textOf) {
  const pages = times(16, (i) => pathOf(i + 1));
  const page = (n) => ({ body: html(n, ['/']).body.replace('</body>', () => `${textOf(n)}</body>`) });
  const files = Object.fromEntries(pages.map((path, i) => [path, () => page(i + 1)]));
  return { ...numbered(1, () => html(0, pages), files), pages: pages.length + 1 };
}

/** Pages of `size` kilobytes. */
const heavy = (size) => sixteen((n) => padded(size, 1000, (_, filler) => `<p>${filler}</p>\n`, n * size));

/** Pages of `size` blocks, each of one word. */
function crumbs(size) {
  return sixteen((n) => {
    const roll = dice(-n);
    return times(size, () => `<p>${words(roll, 1)}`).join('');
  });
}

/** A homepage, and `size` pages that one parameter numbers. `bodyOf(0)` is the homepage's. */
function byParameter(name, size, bodyOf) {
  const addressOf = (n) => (n === 0 ? '/' : `/?${name}=${n}`);
  return {
    pages: size + 1,
    pathOf: addressOf,
    reply(path) {
      const n = Number(path.split('=')[1] ?? 0);
      return n <= size && addressOf(n) === path ? { body: bodyOf(n) } : undefined;
    },
  };
}

/** The homepage shows `size` entries whole, and each has a permalink that shows it again. */
function entries(size) {
  const entry = (n) => `<h2><a href="/?entry=${n}">${words(dice(n), 4)}</a></h2><p>${words(dice(-n), 40)}</p>`;
  const page = (title, text) => `<!doctype html><title>${title}</title><a href="/">Diary</a>${text}`;
  return byParameter('entry', size, (n) =>
    n === 0 ? page('Diary', times(size, (i) => entry(i + 1)).join('')) : page(words(dice(n), 4), entry(n)),
  );
}

/** The homepage links `size` records by name. Each has one title, and a few short fields. */
function records(size) {
  const nameOf = (n) => words(dice(n), 3);
  const row = (n) => `<li><a href="/?member=${n}">${nameOf(n)}</a></li>`;
  const fields = (n) => `<h1>${nameOf(n)}</h1><p>Town: ${words(dice(-n), 1)}</p><p>Joined: ${1950 + (n % 70)}</p>`;
  return byParameter('member', size, (n) => {
    const text = n === 0 ? `<ul>${times(size, (i) => row(i + 1)).join('')}</ul>` : fields(n);
    return `<!doctype html><title>Members</title><a href="/">All members</a>${text}`;
  });
}

export const kinds = {
  tree,
  scripts,
  links,
  feed,
  sitemap,
  robots,
  wildcards,
  aliases,
  returns,
  echoes,
  heavy,
  crumbs,
  entries,
  records,
};
