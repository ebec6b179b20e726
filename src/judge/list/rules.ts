import { pathOf } from '../../rules/url.js';
import { type Address, parametersOf, rewriteOf } from '../site/address.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { lettersIn, type Phrase, perPage, type Shown } from '../site/shown.js';
import { LIST } from '../thresholds.js';
import type { Listing } from './listing.js';
import { isCut, isLikeMadeUp, type Proposal } from './proof.js';

/** Rules say where to look for a page's twin. They only propose: one that is wrong costs a comparison. */

/** What a rule may ask. The pages that it gets are listed, but for those of `linkedFrom`. */
type Finder = Omit<Listing, 'add' | 'show' | 'meet' | 'readLabels' | 'readLinks'>;

export interface Rule {
  name: string;
  propose(page: Shown, site: Finder): Iterable<Proposal>;
}

const longest = (phrases: Phrase[]): Phrase | undefined =>
  phrases.reduce<Phrase | undefined>((best, one) => (one.letters > (best?.letters ?? 0) ? one : best), undefined);

const content = perPage((page, boilerplate: Boilerplate) =>
  lettersIn(boilerplate.own(page).filter(({ isLink, isPicture, isTitle }) => (isPicture || !isLink) && !isTitle)),
);

/** A small part of a page under an id of its own is a post's or a photo's permalink, unless a constant marks it as a way of looking. */
function isPermalink(page: Shown, twin: Shown, base: Address, site: Finder): boolean {
  const { boilerplate } = site;
  const letters = content(page, boilerplate);
  const constants = ({ kind }: Address): number => parametersOf(kind).filter((pair) => !pair.includes('*')).length;
  const isPart = letters > 0 && letters * LIST.larger < content(twin, boilerplate);
  const rewrite = isPart || isNumberedPart(page, site) ? rewriteOf(base, page.address, site.recurs) : undefined;
  return rewrite?.addsId === true && !isCut(page, rewrite, boilerplate) && constants(page.address) <= constants(base);
}

/** A page that shows nothing of its own but its id is a record all the same, if the ids have an end. */
function isNumberedPart(page: Shown, site: Finder): boolean {
  const { ids, kind } = page.address;
  const showsId = ({ isLink, text }: Phrase): boolean =>
    !isLink && ids.some((id) => /^\d+$/.test(id) && text.split(/\D/).includes(id));
  return site.boilerplate.isHollow(page) && site.boilerplate.own(page).some(showsId) && !site.endless.names.has(kind);
}

/** The first proposal that the proof accepts gives the reason. */
export const RULES: Rule[] = [
  {
    // /index.php beside /
    name: 'copy',
    *propose(page, site) {
      const twin = site.copyOf(page);
      if (twin) yield { reason: 'duplicate', twin };
    },
  },
  {
    // /thread.php?tid=7&pid=31, /shop?sort=price, /IMG_7_medium.html
    name: 'variant',
    *propose(page, site) {
      for (const [twin, base] of site.basesOf(page))
        if (!isPermalink(page, twin, base, site)) yield { reason: 'view', twin, base };
    },
  },
  {
    // An empty day, a search without results, a login form.
    name: 'blank',
    *propose(page, site) {
      if (!isNumberedPart(page, site)) yield { reason: 'blank' };
    },
  },
  {
    // "Page 93" of a list of eight. The first such page stays, since a server may repeat the real last one.
    name: 'past the end',
    *propose(page, site) {
      const madeUp = site.endless.madeUp.get(page.address.kind);
      if (madeUp && isLikeMadeUp(site.referrerOf(page), madeUp)) yield { reason: 'blank', madeUp };
    },
  },
  {
    // /print.php?tid=7 beside /thread.php?tid=7
    name: 'same id',
    *propose(page, site) {
      for (const twin of site.withIdOf(page))
        if (!isPermalink(page, twin, twin.address, site)) yield { reason: 'view', twin, base: twin.address };
    },
  },
  {
    // A plain archive of a forum, or a file under another branch. An untitled permalink stays, though its day shows no more.
    name: 'same title',
    *propose(page, site) {
      const own = site.boilerplate.own(page);
      const hasNews = own.some((one) => !one.isLink && one.letters > 0 && !site.isShown(one));
      for (const twin of hasNews ? [] : site.withTitleOf(page)) yield { reason: 'duplicate', twin };
    },
  },
  {
    // The day and the week of an event, beside its month. A diary's day stays, since no other page is its text's home.
    name: 'calendar sheet',
    *propose(page, site) {
      const text = page.address.isDated ? longest(site.boilerplate.beyondAddress(page)) : undefined;
      if (!text || page.address.ids.length > 0) return;
      const isHome = (entry: Shown): boolean =>
        entry.address.ids.length > 0 && pathOf(entry.address.key) !== pathOf(page.address.key) && entry.has(text);
      const twins = [...site.showing(text)];
      if (twins.length === 0 || ![...site.linkedFrom(page)].some(isHome)) return;
      for (const twin of twins) yield { reason: 'view', twin, base: twin.address };
    },
  },
];
