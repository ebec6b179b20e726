import { words } from './server.js';

/** So many of a list, which depend on the seed alone. */
export const picks = (list, count, seed) =>
  list
    .map((item) => [words(`${seed} ${item}`).slice(0, 9), item])
    .sort()
    .slice(0, count)
    .map(([, item]) => item);
