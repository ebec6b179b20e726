import { DECLARATION, NS, SITE } from './support.js';

const XSI = `xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="${NS} ${NS}/sitemap.xsd"`;

export const ORIGINALS = {
  'sitemap.xsd': `${DECLARATION}
<urlset xmlns="${NS}" ${XSI}>
<url>
<loc>${SITE}/</loc>
<lastmod>2020-02-29</lastmod>
<changefreq>daily</changefreq>
<priority>0.8</priority>
</url>
<url>
<loc>${SITE}/catalog?item=12&amp;desc=caf%C3%A9</loc>
<lastmod>2019-12-23T18:00:15+01:00</lastmod>
</url>
<!-- the last one -->
<url>
<loc><![CDATA[${SITE}/b?c&d]]></loc>
<priority>1</priority>
</url>
</urlset>
`,
  'siteindex.xsd': `${DECLARATION}
<sitemapindex xmlns="${NS}">
<sitemap>
<loc>${SITE}/sitemap-1.xml.gz</loc>
<lastmod>2019-10-01T18:23:17Z</lastmod>
</sitemap>
<sitemap>
<lastmod>2020-01-31</lastmod>
<loc>${SITE}/sitemap-2.xml</loc>
</sitemap>
</sitemapindex>
`,
};

const VALUES = {
  loc: ['', '/relative/address', 'http://a.b/', `${SITE}/${'a'.repeat(2_100)}`, `${SITE}:x/`, ` ${SITE}/x `].concat(
    ['%', '%4', '%41', '[1]', '?a[]=1', ' b', 'ü', '|', '#a', '#a#b', "'", '"', '@:;'].map((end) => `${SITE}/x${end}`),
  ),
  lastmod: ['', '2020', '2020-02', '2019-02-29', '2020-04-31', '0000-01-01', '2020-1-1', '2020-01-01Z'].concat(
    ['10:00Z', '10:00:00', '10:00:60Z', '25:00:00Z', '10:00:00.5Z', '10:00:00.Z', '10:00:00z'].map(
      (time) => `2020-01-01T${time}`,
    ),
    ['+14:00', '-14:01', '+0100', '+01:60'].map((zone) => `2020-01-01T10:00:00${zone}`),
  ),
  changefreq: ['', 'never', 'Daily', ' daily', 'fortnightly'],
  priority: ['', '0', '1.0', '1.', '.5', '.', '+0.5', '-0', '-0.1', '1.01', '1e-1', '0,5', ' 0.5 ', '00.50'],
};
const CHARACTERS = [...'<>&"\'/=:;!?-#%[] \n\t0129axTZ.é\x01'];
const MARKUP = [
  '<x/>',
  '<x:y/>',
  '<url/>',
  '<sitemap/>',
  '<!-- c -->',
  '<!-- -- -->',
  '<?p i?>',
  '&#65;',
  '&#0;',
  '&nbsp;',
  ']]>',
];
const ATTRIBUTES = [' id="1"', ' xml:lang="en"', ' xmlns=""', ' xmlns:a="urn:a"', ` xmlns="${NS}"`, ' a=1'];

/** Returns a function that makes one random change to a document. The same seed gives the same changes. */
export function mutator(seed) {
  let state = seed;
  const below = (limit) => {
    // Park and Miller's minimal standard generator.
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const pick = (list) => list[below(list.length)];
  const splice = (text, at, removed, added) => text.slice(0, at) + added + text.slice(at + removed);
  const onMatch = (pattern, change) => (text) => {
    const match = pick([...text.matchAll(pattern)]);
    return splice(text, match.index, match[0].length, change(...match));
  };
  const newValue = onMatch(
    /<(loc|lastmod|changefreq|priority)>.*/g,
    (_, name) => `<${name}>${pick(VALUES[name])}</${name}>`,
  );
  const changes = [
    newValue,
    newValue,
    (text) => splice(text, below(text.length), 1, ''),
    (text) => splice(text, below(text.length), below(2), pick(CHARACTERS)),
    (text) => text.slice(0, below(text.length)),
    onMatch(/\d/g, () => String(below(10))),
    onMatch(/.+\n/g, (line) => pick(['', line + line])),
    onMatch(/(?<=\n)(<(?:l|c|p).+\n)(<(?:l|c|p).+\n)/g, (_, first, second) => second + first),
    onMatch(/>/g, () => `>${pick(MARKUP)}`),
    onMatch(/<\w+/g, (tag) => tag + pick(ATTRIBUTES)),
  ];
  return (text) => pick(changes)(text);
}
