// Seeded text, so that every run and every machine meets the same site.

export const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** A function that gives whole numbers below its argument, in an order fixed by `seed`. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % below;
  };
}

const VOCABULARY = times(5000, (i) => {
  const roll = dice(i);
  return times(2 + roll(3), () => 'bdfgklmnprstvz'[roll(14)] + 'aeiou'[roll(5)]).join('');
});

/** Made-up words. As in real prose, some are far commoner than others. */
export const words = (roll, length) => times(length, () => VOCABULARY[roll(1 + roll(VOCABULARY.length))]).join(' ');

export const slug = (roll, length) => words(roll, length).replaceAll(' ', '-');
