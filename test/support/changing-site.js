import { createHash } from 'node:crypto';
import { redirect } from './nights.js';
import { anchors, html, times, words } from './server.js';

const SIZE = 50;
const HUBS = ['/news/', '/shop/', '/help/'];

/** What the site answers on a bad night, and how the run must end. */
const OUTAGES = [
  { outcome: 'failed', answer: () => ({ status: 403 }) },
  { outcome: 'held', answer: () => '<h1>Back soon</h1>' },
  { outcome: 'held', answer: (path) => (path === '/' ? html('a bare install') : undefined) },
  { outcome: 'held', answer: (path) => (path === '/login' ? [] : redirect('/login', 302)) },
];
const FAILURES = [{ status: 401 }, { status: 403 }, { status: 501 }, { body: '' }];

/** A site that changes from day to day by a seed, and knows the truth about itself. */
export class ChangingSite {
  pages = new Map();
  outage;
  #moved = new Map();
  #seed;
  #validators;
  #draws = 0;
  #hits = 0;
  #template = 0;
  #deployedAt = Date.UTC(2020, 0);

  /** `validators` is 'etag', 'date' or 'none'. Without any, each page shows a clock, a counter and a token. */
  constructor(seed, validators) {
    this.#seed = seed;
    this.#validators = validators;
    for (const path of ['/', ...HUBS]) this.#add(path, path === '/' ? undefined : '/');
    times(SIZE, () => this.#addLeaf());
  }

  #below(count) {
    return (
      createHash('md5')
        .update(`${this.#seed} ${this.#draws++}`)
        .digest()
        .readUInt32LE() % count
    );
  }

  #pick(list) {
    return list[this.#below(list.length)];
  }

  #add(path, hub, text = path) {
    this.pages.set(path, { hub, text, price: 10, failsFor: 0, failedRuns: 0, editedAt: 0 });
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

  #linksOf(path) {
    return [...this.pages].flatMap(([other, { hub }]) => (hub === path ? [other] : []));
  }

  /** Changes exactly when the page's own content does. */
  versionOf(path) {
    const { text, price } = this.pages.get(path);
    return [text, price, ...this.#linksOf(path)].join();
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
    // Whether a night that is held back counts as a page's failed run depends on the outage, so the two are kept apart.
    const followsOutage = this.outage !== undefined;
    const isHealthy = [...this.pages.values()].every(({ failedRuns }) => failedRuns === 0);
    this.outage = isHealthy && !followsOutage && this.#below(4) === 0 ? this.#pick(OUTAGES) : undefined;
    if (this.outage) return;

    const leaf = () => this.#pick([...this.pages.keys()].filter((path) => !path.endsWith('/')));
    const edit = (fields, path = leaf()) => this.#touch(Object.assign(this.pages.get(path), fields) && path);
    const deploy = () => {
      this.#deployedAt = Date.now() - 7_200_000;
    };
    const events = [
      () => edit({ text: this.#draws }),
      () => edit({ price: this.#draws }),
      () => (this.pages.size > SIZE ? this.#remove(leaf()) : this.#addLeaf()),
      () => (this.pages.size > SIZE + 8 ? this.#remove(leaf()) : this.#addLeaf()),
      (path = leaf()) => this.pages.get(path).wasRead && this.#unlink(path),
      (path = leaf()) => {
        this.#moved.set(path, this.#addLeaf(this.pages.get(path).text));
        this.#remove(path);
      },
      () => {
        if (!followsOutage)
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
  }

  answer(path, request) {
    if (this.outage) return this.outage.answer(path);
    if (this.#moved.has(path)) return redirect(this.#moved.get(path));
    const page = this.pages.get(path);
    if (!page || page.failedRuns > 0) return page?.failure;
    page.wasRead = true;

    const dynamic = `<div>${new Date().toDateString()}</div><div>Visitor ${this.#hits++}</div><input type=hidden value=${Math.random()}>`;
    const body = html(
      page.text,
      `<p>Price: ${page.price}</p><div>${anchors(this.#linksOf(path))}</div><div>${words(`banner ${this.#template}`)}</div>${this.#validators === 'none' ? dynamic : ''}`,
      `<link rel=stylesheet href="/site.css?v=${this.#deployedAt}">`,
    );
    const etag = `"${createHash('md5').update(body).digest('hex')}"`;
    const date = new Date(Math.max(page.editedAt, this.#deployedAt)).toUTCString();
    const own = { etag: { etag }, date: { 'last-modified': date }, none: {} }[this.#validators];
    const isSame = request.headers['if-none-match'] === etag || request.headers['if-modified-since'] === date;
    return { status: isSame ? 304 : 200, body, headers: { date: new Date().toUTCString(), ...own } };
  }
}
