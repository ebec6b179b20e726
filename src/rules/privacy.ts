import type { Fingerprint } from '../model.js';
import { LONG, listBlocks, shapesOf } from './blocks.js';

/** The shapes on the homepage, as a member and as anybody sees it: menus, greetings and the link to log in. */
export interface Surroundings {
  member: Set<number>;
  anybody: Set<number>;
}

/**
 * Whether anybody gets the page that a member gets. Apart from their surroundings, the public page must have nothing
 * of its own (such as "please log in"), all of the member's long blocks, and at least half of the others.
 */
export function isSameForAnybody(member: Fingerprint, anybody: Fingerprint, around: Surroundings): boolean {
  if (member.textHash === anybody.textHash) return true;
  const [members, anybodys] = [shapesOf(member.blocks), shapesOf(anybody.blocks)];
  if ([...anybodys].some((shape) => !members.has(shape) && !around.anybody.has(shape))) return false;
  const own = listBlocks(member).filter(({ shape }) => !around.member.has(shape));
  const hidden = own.filter(({ shape }) => !anybodys.has(shape));
  return !hidden.some(({ flags }) => flags & LONG) && hidden.length * 2 < Math.max(own.length, 1);
}
