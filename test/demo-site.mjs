// A small old-fashioned site: a seed list, a forum, a feed and an endless calendar.
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const PLANTS =
  'Broad bean,Runner bean,Red onion,Spring onion,Curly kale,Red cabbage,Early carrot,Golden beet,Winter leek,Sugar pea,Swiss chard,Wild rocket,Sweet corn,Little gem,Pak choi,Black radish,Globe artichoke,Butternut squash'.split(
    ',',
  );
const MEMBERS =
  'ash beech birch cedar elder elm fir hazel holly larch lime maple oak pine rowan spruce walnut willow yew alder'.split(
    ' ',
  );
const TOPICS =
  'Slugs again,Water rota,Spare manure,Shed roof,Blight warning,Seed swap,Gate code,Bonfire night,Fox in the hens,Show entries,Rhubarb crowns,Hedge cutting'.split(
    ',',
  );
const WORDS =
  'sow thin water mulch lift store net feed weed stake pinch rake early late deep shallow rows drills frost shade clay loam compost straw spring autumn weekly gently under beside before after'.split(
    ' ',
  );
const ON_A_SHELF = 6;

export const ROBOTS = 'User-agent: *\nDisallow: /members/\n';

/** Forty words that depend on the subject alone. */
function prose(subject) {
  let state = [...subject].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2_147_483_647, 7);
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  };
  return `<p>${Array.from({ length: 40 }, next).join(' ')}.</p>`;
}

const link = (href, label) => `<a href="${href.replaceAll('&', '&amp;')}">${label}</a>`;
const list = (items) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
const page = (title, body, head = '') =>
  `<html><head><title>${title}</title>${head}</head><body><h1>${title}</h1>${body}</body></html>`;
const seedPath = (plant) => `/seeds/${plant.toLowerCase().replace(' ', '-')}`;
const member = (n) => link(`/forum/member.php?id=${(n % MEMBERS.length) + 1}`, MEMBERS[n % MEMBERS.length]);

const HOME = page(
  'The Allotment Society',
  `<a href="about.htm?PHPSESSID=4f2a">About us</a> <a href="index.html">Home</a> <a href="calendar?year=2027&month=1">Calendar</a>
   <a href="javascript:window.open('plots.htm')">Plots</a> <a href="seeds/">Seeds</a> <a href="forum/">Forum</a>
   <a href="rules.htm">Rules</a> <a href="members/">Members</a> <a href="logout.php">Log out</a>`,
  '<link rel="alternate" type="application/rss+xml" href="news.rss">',
);

/** Its later pages are linked only with a sort order. */
function shelf(number) {
  const plants = PLANTS.slice((number - 1) * ON_A_SHELF, number * ON_A_SHELF);
  const next = number * ON_A_SHELF < PLANTS.length ? link(`/seeds/?sort=name&page=${number + 1}`, 'Next') : '';
  const items = plants.map((plant) => link(seedPath(plant), plant) + prose(`about ${plant}`));
  return page(`Seeds, page ${number}`, list(items) + next);
}

const PAGES = new Map([
  ['/', HOME],
  ['/index.html', HOME],
  ['/about.htm', page('About us', 'We have dug here since the railway closed.')],
  ['/plots.htm', page('Plots', 'Two plots by the gate are free.')],
  ['/news/frost.htm', page('Frost', 'Only the feed links to this story.')],
  [
    '/news.rss',
    '<rss version="0.91"><channel><item><link>/news/frost.htm</link><pubDate>Mon, 07 Dec 2026 08:00:00 GMT</pubDate></item></channel></rss>',
  ],
  ['/seeds/', shelf(1)],
  ...[2, 3].map((number) => [`/seeds/?sort=name&page=${number}`, shelf(number)]),
  ...PLANTS.map((plant) => [seedPath(plant), page(plant, prose(plant))]),
  ['/forum/', page('Forum', list(TOPICS.map((topic, i) => link(`/forum/thread.php?id=${i + 1}`, topic))))],
  ...TOPICS.flatMap((topic, i) => {
    const posts = prose(topic) + prose(`re: ${topic}`);
    const tools = `<p>${member(i)}, ${member(i + 8)}</p>${link(`/forum/print.php?id=${i + 1}`, 'Print')}`;
    return [
      [`/forum/thread.php?id=${i + 1}`, page(topic, posts + tools)],
      [`/forum/print.php?id=${i + 1}`, page(topic, posts)],
    ];
  }),
  ...MEMBERS.map((name, i) => [`/forum/member.php?id=${i + 1}`, page(`Profile of ${name}`, prose(name))]),
]);

/** It has a next month for ever. */
function calendar(query) {
  const [year, month] = [Number(query.get('year')), Number(query.get('month'))];
  return page(
    `Calendar ${month}/${year}`,
    link(`?year=${year + Math.floor(month / 12)}&month=${(month % 12) + 1}`, 'Next'),
  );
}

/** It also serves robots.txt and the sitemaps from `webRoot`. */
export const demoServer = (webRoot) =>
  createServer((request, response) => {
    const { pathname, search, searchParams } = new URL(request.url, 'http://localhost');
    const file = /^\/[\w-]+\.(?:xml|txt)$/.test(pathname) && join(webRoot, pathname);
    if (file && existsSync(file)) return void response.end(readFileSync(file));
    const body = pathname === '/calendar' ? calendar(searchParams) : PAGES.get(pathname + search);
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
  });
