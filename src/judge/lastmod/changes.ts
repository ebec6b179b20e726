import { movingAt, type Role, rewording, tellsPresence } from '../../extract/wording.js';
import type { Cause, Content, Page } from '../../model.js';
import { CLOCK, FURNITURE, HAS_LINKS, hasPrice, LONG, slotOf, WORDLESS } from '../../rules/blocks.js';
import { groupBy } from '../../rules/groups.js';
import { hash32, mix } from '../../rules/hash.js';
import { changedParts, isRepriced, isSameDocument, type Line, partName, textName } from '../../rules/lines.js';
import { type Difference, differenceOf, type Slot, slotsOf } from '../site/difference.js';
import type { Excerpt } from './excerpts.js';

/** A line looks for the one that it rewords among so many that have gone. A board's ages are in order. */
const REACH = 50;

export const [GONE, ALTERED, COME] = [-1, 0, 1];
export type Read = Page & { content: Content };

/** A line that has come or gone, or one part of an altered line. */
export interface Change extends Partial<Excerpt> {
  way: number;
  line: Line;
  /** What the table knows it by. `exact` is equal where another page has changed to the same, `alike` where in the same way. */
  name: number;
  exact: number;
  alike?: number | undefined;
  role?: Role | 'link' | undefined;
  /** What the page alone shows it to be, if that is no edit. */
  cause?: Cause | undefined;
}

/** A page whose reading is another than it was. `newLinks` is how many of its links the last run did not know. */
export type Versions = { page: Read; previous: Read; kind: number; newLinks: number };
export type Revision = Versions & { difference: Difference; slots: Map<number, Slot>; changes: Change[] };

/** The words that left and joined a title: the same on every page when the site's name changes. */
function titleName({ page, previous }: Versions): number {
  const [old = [], now = []] = [previous, page].map(({ content }) => content.title?.replace(/\d+/g, '0').split(' '));
  return hash32(JSON.stringify([old.filter((word) => !now.includes(word)), now.filter((word) => !old.includes(word))]));
}

function alteration(old: Line, line: Line, part: number, excerpt: Excerpt | undefined): Change {
  const moving = movingAt(excerpt, part);
  const role = isRepriced(old, line, part, moving !== undefined)
    ? 'price'
    : part === 0
      ? 'link'
      : excerpt?.roles[part - 1];
  const told = excerpt?.tells === 'clock' || excerpt?.tells === 'presence' ? excerpt.tells : undefined;
  // A date that an editor wrote may be that of one crawl, but not of both.
  const cause = role === 'price' ? undefined : (moving ?? (old.flags & line.flags & CLOCK ? 'clock' : told));
  const name = partName(line, part);
  return { ...excerpt, way: ALTERED, line, name, exact: mix(name, line.parts?.[part] ?? 0), alike: name, role, cause };
}

/** Lines that have come or gone. A redesign brings or takes a whole place, or short lines. */
function turnover(revision: Revision, way: number, excerpts: Record<number, Excerpt>): Change[] {
  const { difference, slots, page, previous } = revision;
  const places = new Set(difference[way === COME ? 'before' : 'after'].map(({ place }) => place));
  return difference[way === COME ? 'added' : 'removed'].map((line) => {
    const excerpt = way === COME ? excerpts[line.index] : undefined;
    const role = hasPrice(line) || (!(line.flags & LONG) && excerpt?.roles.includes('price')) ? 'price' : undefined;
    const isWorded = line.shape !== WORDLESS && !(line.flags & HAS_LINKS) && !role;
    const isTitle = line.index === 0 && page.content.title && previous.content.title;
    const exact = isTitle ? titleName(revision) : mix(mix(line.place, way), isWorded ? line.shape : line.hash);
    const isOneWay = slots.get(slotOf(line))?.[way === COME ? 'gone' : 'come'].length === 0;
    const alike = isOneWay && !(places.has(line.place) && line.flags & LONG) ? mix(slotOf(line), way) : undefined;
    // A reading without details knew fewer ways to load a picture, and cannot show that a line told who is online.
    const isReread =
      previous.content.details.length === 0 &&
      (line.hasMedia || (way === GONE && isWorded && isOneWay && !(line.flags & LONG)));
    const cause = excerpt?.tells === 'presence' ? 'presence' : isReread ? 'upgrade' : undefined;
    return { ...excerpt, way, line, name: textName(line), exact, alike, cause, role };
  });
}

/** Takes from the lines that have gone the nearest that a new line rewords, and gives both the cause. A clock takes a clock. */
function pairReworded(change: Change, gone: Change[]): void {
  const causeFor = (old: Change): Cause | undefined => rewording(old.line, change.line, change);
  const distance = ({ line: { index, flags } }: Change): number =>
    Math.abs(index - change.line.index) + ((flags ^ change.line.flags) & CLOCK) * REACH;
  const rivals = change.tells === 'presence' ? [] : gone.slice(-REACH).filter(causeFor);
  const [old] = rivals.sort((one, other) => distance(one) - distance(other));
  if (old) for (const one of [change, ...gone.splice(gone.lastIndexOf(old), 1)]) one.cause = causeFor(old);
}

export function revisionOf(versions: Versions, excerpts: Record<number, Excerpt>): Revision {
  const [before, after] = [versions.previous.content, versions.page.content];
  const difference = differenceOf(before, after);
  const revision: Revision = { ...versions, difference, slots: slotsOf(difference), changes: [] };
  if (after.kind === 'document') {
    const line = difference.after[0] as Line;
    const cause: Cause | undefined = isSameDocument(before, after) ? 'made afresh' : undefined;
    const changes = [{ way: ALTERED, line, name: line.hash, exact: line.hash, cause }];
    return cause && before.textHash === after.textHash ? revision : { ...revision, changes };
  }
  const [come, gone] = [turnover(revision, COME, excerpts), turnover(revision, GONE, excerpts)];
  const bySlot = groupBy(gone.toReversed(), ({ line }) => slotOf(line));
  for (const change of come) pairReworded(change, bySlot.get(slotOf(change.line)) ?? []);
  const altered = difference.altered.flatMap(([old, line]) =>
    changedParts(old, line).map((part) => alteration(old, line, part, excerpts[line.index])),
  );
  revision.changes = [...come, ...gone, ...altered];
  // The short lines of a page whose title is "Who's online" are its visitors.
  const isRoster = tellsPresence(after.title ?? '');
  for (const change of revision.changes) {
    const { line, role } = change;
    if (line.flags & FURNITURE) change.cause = 'navigation';
    else if (isRoster && !(line.flags & LONG) && role !== 'price') change.cause = 'presence';
    // "Issue 31" is the new entry of each list that it has come to.
    if (role === 'price' || (versions.newLinks > 0 && line.flags & HAS_LINKS)) change.alike = undefined;
  }
  return revision;
}
