import { MARK, type Outline } from '../../store/outline.js';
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
  requested: number;
  /** Left out by a guess of crawlmap's, which `--allow` overrules. */
  guessed: number;
}

/** `patterns` belong to the kinds `shown`. A URL that none selects is in no cell. */
export function cellsOf(outline: Outline, { counted, places }: Census, shown: Counted[], patterns: string[]): Cell[] {
  const tests = patterns.map(matcher);
  const ranks = new Map(shown.map((kind, rank) => [kind, rank]));
  const sorting = counted.map((kind) => ({
    rank: ranks.get(kind) ?? -1,
    tried: patterns.flatMap((pattern, i) => (mayMatchBetween(pattern, kind.firstKey, kind.lastKey) ? i : [])),
  }));
  const cells = new Map<string, Cell>();
  let [last, lastSelectedBy]: [Cell | undefined, number[]] = [undefined, []];
  outline.each((id, key, verdict) => {
    const { rank, tried } = sorting[places[id] as number] as (typeof sorting)[number];
    const selectedBy = tried.filter((i) => i === rank || tests[i]?.(key));
    if (selectedBy.length === 0) return;
    // Neighbours are mostly alike.
    if (
      last?.kind !== rank ||
      selectedBy.length !== lastSelectedBy.length ||
      selectedBy.some((i, at) => i !== lastSelectedBy[at])
    ) {
      const name = `${rank} ${selectedBy}`;
      last = cells.get(name) ?? { kind: rank, selectedBy, urls: 0, listed: 0, requested: 0, guessed: 0 };
      cells.set(name, last);
      lastSelectedBy = selectedBy;
    }
    last.urls++;
    if (verdict === 'listed') last.listed++;
    else if (isGuess(verdict)) last.guessed++;
    if (outline.has(id, MARK.requested)) last.requested++;
  });
  return [...cells.values()];
}
