import type { Cause } from '../../model.js';
import { HAS_LINKS, LONG, slotOf } from '../../rules/blocks.js';
import { groupBy } from '../../rules/groups.js';
import { type Line, openingName, textName } from '../../rules/lines.js';
import { sizeOf } from '../site/difference.js';
import { BOX, SITE, SWAPS, slotName, UNEVEN, type Volatile } from '../site/volatile.js';
import { DATES } from '../thresholds.js';
import { ALTERED, type Change, GONE, type Revision } from './changes.js';

/** A line that has come for one of these causes explains the one that made way for it. */
const TAKES_TURNS: (Cause | undefined)[] = ['request', 'partly', 'rotation', 'presence', 'upgrade'];

/** The cause of each change that is no edit, by its wording or by the table. `pages` are those of its kind. */
export function causesOf(volatile: Volatile, revision: Revision, pages: number): Map<Change, Cause> {
  const { kind, changes, slots, newLinks, previous } = revision;
  // What changed on most pages at once may be edited on one tomorrow. It lasts for those that were not read that night.
  const isLate = previous.outcome !== 'ok' || previous.served.waited !== undefined;
  function byRow({ way, line, name, exact, alike, role }: Change): Cause | undefined {
    const opening = way === ALTERED || role === 'price' ? undefined : openingName(line);
    const rows = [name, textName(line), exact, alike, opening].flatMap((one) => (one ? volatile.find(kind, one) : []));
    const holds = ({ cause, runs }: (typeof rows)[0]): boolean => cause !== 'most pages' || runs === 0 || isLate;
    return rows.find((row) => holds(row) && !(role === 'price' && row.cause.endsWith('pages')))?.cause;
  }
  function byBox({ way, line, alike }: Change): Cause | undefined {
    // "Call for price" comes and goes with its pick, unless the page's own paragraphs stand in that place too.
    const isCaption = way !== ALTERED && alike && !slots.has(slotOf({ ...line, flags: LONG, figures: 0 }));
    const homes = isCaption ? [line, { ...line, flags: HAS_LINKS, figures: 0 }] : [line];
    const scopes = pages < DATES.smallKind && newLinks === 0 ? [kind, SITE] : [kind];
    const boxes = homes.flatMap((home) =>
      scopes.map((scope) => [home, volatile.get(scope, slotName(home, BOX))] as const),
    );
    // Last night's picks cannot be asked for again, and may have been more than any that were seen.
    const room = (home: Line): number => (way === GONE && volatile.get(SITE, slotName(home, UNEVEN)) ? 2 : 1);
    return boxes.find(([home, box]) => box && box.size * room(home) >= sizeOf(slots.get(slotOf(home))))?.[1]?.cause;
  }
  const causes = new Map<Change, Cause>();
  for (const change of changes) {
    const cause = change.cause ?? byRow(change) ?? byBox(change);
    if (cause) causes.set(change, cause);
  }
  for (const all of groupBy(changes, ({ line }) => slotOf(line)).values()) {
    const turns = all.filter((change) => change.way !== ALTERED && TAKES_TURNS.includes(causes.get(change)));
    const balance = turns.reduce((sum, { way }) => sum + way, 0);
    // A blog's posts go round its lists too, so a known line's going explains a new one only on a kind that has turns.
    if (!turns[0] || (balance < 0 && !volatile.get(kind, slotName(turns[0].line, SWAPS)))) continue;
    const others = all.filter((change) => change.way * balance < 0 && !causes.has(change));
    for (const change of others.slice(0, Math.abs(balance))) causes.set(change, causes.get(turns[0]) as Cause);
  }
  return causes;
}
