/** An address runs to the next space, and may hold commas. If it does not end in one, a size may follow. */
const CANDIDATE = /([^\s,]\S*)(?:(?<=,)|\s*([^,]*))/g;

/** The address of the widest or densest candidate of a `srcset`. The others are smaller copies of the same picture. */
export function largestIn(srcset: string): string | undefined {
  let largest: { address: string; size: number } | undefined;
  for (const [, written = '', descriptor = ''] of srcset.matchAll(CANDIDATE)) {
    let end = written.length;
    while (written[end - 1] === ',') end--;
    const size = Number.parseFloat(descriptor) || 1;
    if (!largest || size > largest.size) largest = { address: written.slice(0, end), size };
  }
  return largest?.address;
}
