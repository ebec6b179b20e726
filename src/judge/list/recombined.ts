import { hasPrice } from '../../rules/blocks.js';
import { withoutDates } from '../../rules/dated.js';
import { without } from '../../rules/groups.js';
import { hash32 } from '../../rules/hash.js';
import { PASSAGE_LETTERS } from '../../rules/phrases.js';
import type { Table } from '../../rules/table.js';
import { pathOf } from '../../rules/url.js';
import type { Ids } from '../marks.js';
import { type Address, rewriteOf } from '../site/address.js';
import { lettersIn, perPage, type Shown } from '../site/shown.js';
import { LIST } from '../thresholds.js';
import type { Listing } from './listing.js';

const isHash = (id: string): boolean => /^[a-f\d]{8}$/.test(id) && /[a-f]/.test(id);

const ownLetters = perPage((page, { boilerplate }: Listing) => lettersIn(boilerplate.own(page)));

/** A pager keeps its list's ids, and adds or changes a small number or two. */
const isPagerStep = (from: Address, to: Address): boolean =>
  /^\d{1,6}(?: \d{1,6})?$/.test(without(to.ids, from.ids).join(' '));

/** A hash names the same thing under any script and parameter, where a number does not. */
function markOf({ key, kind }: Address, id: string): number {
  const name = /\w*=$/.exec(key.slice(0, key.indexOf(`=${id}`) + 1))?.[0] ?? '';
  return hash32(isHash(id) ? id : `${id} ${pathOf(kind)} ${name}`);
}

/**
 * Whether a page only combines the ids and the text of those listed before it, as a file's history does at each commit.
 * No proof leaves it out, but there is no end to such pages, so they earn their kind no further requests.
 * Call it once for each page. `counts` has the ids of the earlier ones, and `found` those that it said so of.
 */
export function isRecombined(page: Shown, site: Listing, counts: Table, found: Ids): boolean {
  const { address } = page;
  const { key, ids, isDated } = address;
  const hasNewId = ids.map((id) => counts.add(markOf(address, id))).includes(1);
  if (site.namesOf(page).length > 0) return false;
  const own = site.boilerplate.beyondAddress(page);
  const fresh = own.filter((phrase) => !site.isShown(phrase));
  const hasOnlyCounts = fresh.every(({ hasNumber, block }) => hasNumber && !hasPrice(block));
  for (const [twin, base] of key.includes('?') ? site.basesOf(page) : []) {
    const { parameters, isNumbered } = rewriteOf(base, address) ?? {};
    const shared = lettersIn(own.filter((phrase) => twin.has(phrase)));
    // A permalink has an id of its own, and only a part of its index.
    const whole = hasNewId ? ownLetters(twin, site) : Math.min(lettersIn(own), ownLetters(twin, site));
    if (parameters && hasOnlyCounts && shared >= Math.max(PASSAGE_LETTERS, whole * LIST.repeats)) return true;
    // A further page of a list has only what its entries' own pages have.
    if (parameters === 1 && isNumbered && !found.has(twin.id)) return false;
  }
  if (hasNewId) return false;
  const from = site.referrerOf(page);
  if (from && site.isListed(from.id) && !found.has(from.id) && isPagerStep(from.address, address)) return false;
  if (ids.some(isHash)) return lettersIn(fresh.filter(({ hasNumber }) => !hasNumber)) < PASSAGE_LETTERS;
  const isPlain = !key.includes('?') || (isDated && !/[&;](?!\w+=\*)/.test(withoutDates(key)));
  return !isPlain && lettersIn(fresh) < lettersIn(own) * (1 - LIST.repeats);
}
