/** The hashes of a page's phrases or places, each once. */
export const hashesIn = (pairs: Int32Array): number[] => [...new Set(pairs.filter((_, i) => i % 2 === 0))];

/** The share of some hashes that stand among a page's phrases or places. Zero if there are none. */
export function shareIn(hashes: number[], pairs: Int32Array): number {
  const theirs = new Set(hashesIn(pairs));
  return hashes.filter((hash) => theirs.has(hash)).length / Math.max(hashes.length, 1);
}
