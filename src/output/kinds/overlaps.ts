import { MARK, type Outline, type Verdict, type Visitor } from '../../store/outline.js';
import { isGuess } from '../report/wording.js';
import type { Census, Counted } from './count.js';
import { matcher, mayMatchBetween } from './pattern.js';

/** The URLs of one kind that the same patterns select. Any choice of patterns takes such a group whole or not at all. */
export interface Cell {
  /** Their kind's place among the largest; -1 for a smaller kind. */
  kind: number;
  /** The places of the kinds whose patterns select them. */
  selectedBy: number[];
  urls: number;
  listed: number;
  /** Those of `listed` that the publication before did not have. */
  added: number;
  requested: number;
  /** Left out by a guess of crawlmap's, which `--allow` overrules. */
  guessed: number;
}

function add(cell: Cell, verdict: Verdict, urls: number): void {
  cell.urls += urls;
  if (verdict === 'listed') cell.listed += urls;
  else if (isGuess(verdict)) cell.guessed += urls;
}

/** The stretches of keys that hold these kinds, none within another. */
function stretchesOf(kinds: Counted[]): [first: string, last: string][] {
  const stretches: [string, string][] = [];
  for (const { firstKey, lastKey } of kinds.toSorted((one, other) => (one.firstKey < other.firstKey ? -1 : 1))) {
    const open = stretches.at(-1);
    if (!open || firstKey > open[1]) stretches.push([firstKey, lastKey]);
    else if (lastKey > open[1]) open[1] = lastKey;
  }
  return stretches;
}

/** `patterns` belong to the kinds `shown`. A URL that none selects is in no cell. */
export function cellsOf(outline: Outline, { counted, places }: Census, shown: Counted[], patterns: string[]): Cell[] {
  const tests = patterns.map(matcher);
  const cells = new Map<string, Cell>();
  function cellFor(kind: number, selectedBy: number[]): Cell {
    const name = `${kind} ${selectedBy}`;
    const cell = cells.get(name) ?? { kind, selectedBy, urls: 0, listed: 0, added: 0, requested: 0, guessed: 0 };
    if (selectedBy.length > 0) cells.set(name, cell);
    return cell;
  }

  // Most kinds lie where no other pattern can reach, and their keys need not be read again.
  const doubts = counted.map((kind) => {
    const rank = shown.indexOf(kind);
    const tried = patterns.flatMap((pattern, i) => (mayMatchBetween(pattern, kind.firstKey, kind.lastKey) ? i : []));
    if (tried.some((i) => i !== rank)) return { rank, tried, last: undefined as Cell | undefined };
    const cell = cellFor(rank, tried);
    for (const [verdict, { urls }] of kind.fates) add(cell, verdict, urls);
    cell.requested += kind.requested;
    cell.added += kind.added;
    return undefined;
  });
  const sort: Visitor = (id, key, verdict) => {
    const doubt = doubts[places[id] as number];
    if (!doubt) return;
    const selectedBy = doubt.tried.filter((i) => i === doubt.rank || tests[i]?.(key));
    const known = doubt.last?.selectedBy;
    if (!doubt.last || known?.length !== selectedBy.length || known.some((i, at) => i !== selectedBy[at]))
      doubt.last = cellFor(doubt.rank, selectedBy);
    add(doubt.last, verdict, 1);
    if (outline.has(id, MARK.requested)) doubt.last.requested++;
    if (outline.has(id, MARK.added)) doubt.last.added++;
  };
  for (const [first, last] of stretchesOf(counted.filter((_, place) => doubts[place]))) outline.each(sort, first, last);
  return [...cells.values()];
}
