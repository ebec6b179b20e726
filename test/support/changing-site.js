import { createHash, randomBytes } from 'node:crypto';
import { redirect } from './nights.js';
import { ago, chance, link, list, nameOf, picks, respelt } from './noises.js';
import { anchors, html, times, words } from './server.js';

const SIZE = 50;
const HUBS = ['/news/', '/shop/', '/help/'];

const TOPICS = times(12, (i) => `/topic/${words(i).slice(0, 4)}`);
const parked = (path) =>
  `<title>For sale</title><h1>This domain is for sale</h1>${anchors(TOPICS)}${TOPICS.includes(path) ? `<p>${words(path)}` : ''}`;

/** What the site answers on a bad night, how the run must end, and for how many nights at most it lasts. */
const OUTAGES = [
  { outcome: 'failed', answer: () => ({ status: 403 }) },
  { outcome: 'held', answer: () => '<h1>Back soon</h1>' },
  { outcome: 'held', answer: (path) => (path === '/' ? html('a bare install') : undefined) },
  { outcome: 'held', answer: (path) => (path === '/login' ? [] : redirect('/login', 302)) },
  { outcome: 'held', answer: parked, nights: 5 },
  { outcome: 'held', answer: (path) => `<b>Warning</b>: no database in <b>/htdocs${path}/index.php</b> on line 3` },
];
const challenge = (path) =>
  `<title>One moment</title><h1>Are you a person?</h1><p>To see ${path}, allow cookies. Ray ${randomBytes(8).toString('hex')}`;
/** What a client gets for the rest of the night, once it has made too many requests. */
const WALLS = [
  () => ({ status: 403, body: 'Denied' }),
  () => ({ status: 404 }),
  challenge,
  (path) => (path === '/captcha' ? challenge(path) : redirect(`/captcha?back=${path}`, 302)),
];
const ROBOTS = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /intern/\n' };
const ROBOTS_FAULTS = [challenge('/robots.txt'), { status: 202, body: '' }, { status: 403 }];
const LOCALES = ['en', 'de', 'ru', 'ja', 'fr'];
/** Lines in which an editor changes only a number. The last shares its line with a counter. */
const FACTS = [
  (n) => `Date: ${1 + (n % 28)} March 2031`,
  (n) => `Call 555 ${1000 + n}`,
  (n) => `Version 2.${n}.1`,
  (n) => `Open until ${1 + (n % 11)} pm`,
  (n, views) => `Seats: ${n} | Hits: ${views}`,
];
const YEAR = 365 * 86_400_000;
const FAILURES = [{ status: 401 }, { status: 403 }, { status: 501 }, { body: '' }];

/** A site that changes from day to day by a seed, and knows the truth about itself. */
export class ChangingSite {
  pages = new Map();
  outage;
  /** Tonight's ban or captcha, with the number of requests that it still lets through. */
  wall;
  robots = ROBOTS;
  /** How far the crawling machine's clock is from the site's. */
  clockError = 0;
  /** The page whose reply breaks off tonight, with the number of requests for which it does. */
  cut;
  #outageLeft = 0;
  #troubles = 0;
  #moved = new Map();
  #seed;
  #validators;
  #draws = 0;
  #hits = 0;
  #template = 0;
  #redesigns = 0;
  #builtOn = 0;
  /** What boxes of related pages pick from, whether it is still there or not. */
  #catalogue = [];
  #deployedAt = Date.UTC(2020, 0);

  /**
   * `validators` is 'etag' for pages that are cached for a day, 'date' for files that a deployment builds, or 'none' for
   * pages that are made for each request. Odd seeds have a layout without classes.
   */
  constructor(seed, validators) {
    this.#seed = seed;
    this.#validators = validators;
    for (const path of ['/', ...HUBS]) this.#add(path, path === '/' ? undefined : '/');
    times(SIZE, () => this.#addLeaf());
    this.#catalogue = this.#leaves().slice(0, SIZE / 2);
  }

  #below(count) {
    return chance(count, `${this.#seed} ${this.#draws++}`);
  }

  #pick(list) {
    return list[this.#below(list.length)];
  }

  #add(path, hub, text = path) {
    this.pages.set(path, {
      hub,
      text,
      price: 10 + this.#below(90),
      answers: [],
      note: 0,
      facts: FACTS.map(() => this.#below(9)),
      rate: 40 + this.#below(90),
      bornOn: this.#builtOn,
      failsFor: 0,
      failedRuns: 0,
      editedAt: 0,
    });
    this.#touch(hub);
    return path;
  }

  #addLeaf(text) {
    const hub = this.#pick(HUBS);
    const name = this.#below(2) ? words(this.#below(1e9)).slice(0, 9).replace(' ', '-') : `item-${this.#draws}`;
    return this.#add(hub + name, hub, text);
  }

  #touch(path) {
    if (path) this.pages.get(path).editedAt = Date.now() - 3_600_000;
  }

  #unlink(path) {
    this.#touch(this.pages.get(path).hub);
    this.pages.get(path).hub = undefined;
  }

  #remove(path) {
    this.#unlink(path);
    this.pages.delete(path);
  }

  #leaves() {
    return [...this.pages.keys()].filter((path) => !path.endsWith('/'));
  }

  #linksOf(path) {
    return [...this.pages].flatMap(([other, { hub }]) => (hub === path ? [other] : []));
  }

  /** Changes exactly when the page's own content does. */
  versionOf(path) {
    const { text, price, facts, rate, answers, note } = this.pages.get(path);
    return [
      text,
      price,
      ...FACTS.map((line, i) => line(facts[i], 0)),
      rate,
      answers.length,
      note,
      ...this.#linksOf(path),
    ].join();
  }

  /** The paths that must be listed: every page that answers, and those listed that have failed once or twice. */
  listable(known) {
    const isListable = ([path, { failedRuns }]) => failedRuns === 0 || (failedRuns < 3 && known.get(path)?.isListed);
    return [...this.pages]
      .filter(isListable)
      .map(([path]) => path)
      .sort();
  }

  passDay(night) {
    if (this.#validators !== 'date') this.#builtOn = night;
    const wereCut = this.cut;
    this.cut = undefined;
    if (this.#outageLeft-- > 0) return;
    // Whether a night that is held back or cut short counts as a page's failed run depends on its course, so the two are kept apart.
    const followsOutage = this.outage !== undefined || this.isOddNight;
    const isHealthy = [...this.pages.values()].every(({ failedRuns }) => failedRuns === 0);
    const trouble = isHealthy && !followsOutage ? this.#troubles++ % 4 : undefined;
    this.outage = trouble === 0 ? this.#pick(OUTAGES) : undefined;
    this.#outageLeft = this.#below(this.outage?.nights ?? 1);
    this.wall = trouble === 1 ? { answer: this.#pick(WALLS), left: 8 + this.#below(SIZE) } : undefined;
    this.robots = this.#below(5) === 0 ? this.#pick(ROBOTS_FAULTS) : ROBOTS;
    this.clockError = 0;
    if (this.outage) return;

    const leaf = () => this.#pick(this.#leaves());
    const edit = (fields, path = leaf()) => this.#touch(Object.assign(this.pages.get(path), fields) && path);
    const deploy = () => {
      this.#deployedAt = Date.now() - 7_200_000;
      this.#builtOn = night;
    };
    const events = [
      () => edit({ text: this.#draws }),
      () => edit({ price: this.#draws }),
      () => {
        for (const path of picks(this.#leaves(), 3 + this.#below(SIZE), this.#draws))
          edit({ price: this.pages.get(path).price + 1 + this.#below(9) }, path);
      },
      (path = leaf()) => edit({ answers: [...this.pages.get(path).answers, this.#builtOn] }, path),
      () => edit({ note: this.#draws }),
      ...times(3, () => (fact = this.#below(FACTS.length)) => {
        for (const path of picks(this.#leaves(), this.#pick([1, 3]), this.#draws)) {
          const { facts } = this.pages.get(path);
          edit({ facts: facts.with(fact, facts[fact] + 1 + this.#below(9)) }, path);
        }
      }),
      () => {
        for (const path of this.#leaves()) edit({ rate: this.pages.get(path).rate + 4 }, path);
      },
      () => {
        this.#redesigns++;
        deploy();
      },
      () => (this.pages.size > SIZE ? this.#remove(leaf()) : this.#addLeaf()),
      () => (this.pages.size > SIZE + 8 ? this.#remove(leaf()) : this.#addLeaf()),
      (path = leaf()) => this.pages.get(path).wasRead && this.#unlink(path),
      (path = leaf()) => {
        this.#moved.set(path, this.#addLeaf(this.pages.get(path).text));
        this.#remove(path);
      },
      () => {
        if (!followsOutage && trouble !== 1 && trouble !== 2)
          Object.assign(this.pages.get(leaf()), { failsFor: 1 + this.#below(4), failure: this.#pick(FAILURES) });
      },
      () => deploy(),
      () => {
        this.#template = night;
        deploy();
      },
    ];
    times(this.#below(5), () => this.#pick(events)());
    for (const page of this.pages.values()) page.failedRuns = page.failsFor-- > 0 ? page.failedRuns + 1 : 0;
    const cut = leaf();
    if (
      !wereCut &&
      !followsOutage &&
      !this.wall &&
      trouble !== 2 &&
      this.pages.get(cut).wasRead &&
      this.#below(4) === 0
    )
      this.cut = { path: cut, left: this.#pick([1, Infinity]) };
    if (trouble === 2) this.clockError = this.#pick([YEAR, -10 * YEAR]);
  }

  /** Tonight's run cannot see the whole truth, or cannot date it. */
  get isOddNight() {
    return this.wall !== undefined || this.clockError !== 0;
  }

  /** A page's own parts, and all that changes by itself around them. */
  #parts(path, page, now) {
    const isLive = this.#validators === 'none';
    const day = this.#builtOn;
    const [daily, turn] = [`${path} ${day}`, isLive ? this.#hits++ : `${path} ${day}`];
    const age = (since) => ago(LOCALES[chance(LOCALES.length, path)], day - since);
    const related = (seed) => list(picks(this.#catalogue, 2 + chance(4, seed), seed));
    const views = isLive ? this.#hits : Math.floor((day + chance(9, path)) / 3);
    return {
      trail: this.#redesigns % 2 ? `<p><a href="/">Home</a> &gt; ${nameOf(page.text)}</p>` : '',
      price: `Price: ${page.price} EUR | Views: ${views}`,
      facts: FACTS.map((line, i) => `<p>${line(page.facts[i], views)}`).join(''),
      rate: `<table><tr><th>A night<td>${page.rate},– €<tr><th>Views<td>${views}</table>`,
      byline: `By Ann, ${age(page.bornOn - chance(40, path))}`,
      answers: page.answers.map((since, i) => `<p>Bob, ${age(since)}<p>${words(`${path} answer ${i}`)}`).join(''),
      note: `<div><aside>See also</div>${page.note ? words(`note ${page.note}`) : ''}`,
      contents: `<ol>${this.#linksOf(path)
        .map((to) => `<li>${link(to)}`)
        .join('')}</ol>`,
      picture: `<img src="//bucket.example.test/get?id=${nameOf(path)}&amp;X-Amz-Signature=${chance(1e9, daily)}">`,
      mail: respelt('desk@example.test', daily),
      related: path.endsWith('/') ? '' : related(turn),
      readers: chance(8, daily) ? '' : `Users browsing this page: ${nameOf(daily)}`,
      quote: `<blockquote>${words(`quote ${chance(4, daily)}`)}</blockquote>`,
      banner: words(`banner ${this.#template}`),
      timer: `Made in ${chance(2, turn)}.${10 + chance(4, turn)} seconds`,
      clock: isLive ? `${now.toDateString()}<br>Visitor ${this.#hits}<input type=hidden value=${Math.random()}>` : '',
      menu: `<nav>${anchors(['/prefs?only=hubs', '/intern/plans'])}</nav>`,
      foot: 'Made by hand in the old mill',
    };
  }

  answer(path, request) {
    if (this.outage) return this.outage.answer(path);
    if (this.wall && this.wall.left-- <= 0) return this.wall.answer(path);
    if (path.startsWith('/intern/')) return [];
    // A preference that one link sets, and that would hide every page but the hubs.
    if (path === '/prefs') return { status: 302, headers: { location: '/', 'set-cookie': 'only=hubs; Path=/' } };
    if (request.headers.cookie && !path.endsWith('/')) return redirect('/', 302);
    if (this.#moved.has(path)) return redirect(this.#moved.get(path));
    const page = this.pages.get(path);
    if (!page || page.failedRuns > 0) return page?.failure;
    page.wasRead = true;

    const now = new Date(Date.now() - this.clockError);
    const parts = Object.entries(this.#parts(path, page, now));
    const isDated = page.editedAt > 0 && chance(3, path) === 0;
    const whole = html(
      page.text,
      parts.map(([name, part]) => `<div${this.#seed % 2 ? '' : ` class=${name}`}>${part}</div>`).join(''),
      `<link rel=stylesheet href="/site.css?v=${this.#deployedAt}">${isDated ? `<meta property="article:modified_time" content="${new Date(page.editedAt).toISOString()}">` : ''}`,
    );
    const body = this.cut?.path === path && this.cut.left-- > 0 ? whole.slice(0, whole.indexOf('Views') + 3) : whole;
    const etag = `"${createHash('md5').update(body).digest('hex')}"`;
    const date = new Date(Math.max(page.editedAt, this.#deployedAt)).toUTCString();
    const own = { etag: { etag }, date: { 'last-modified': date }, none: {} }[this.#validators];
    const isSame = request.headers['if-none-match'] === etag || request.headers['if-modified-since'] === date;
    return { status: isSame ? 304 : 200, body, headers: { date: now.toUTCString(), ...own } };
  }
}
