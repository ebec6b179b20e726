/**
 * A page's *phrases*: its text cut at punctuation and at links, so that a title or a sentence is known again wherever
 * another page quotes it. Each is two numbers: a hash of its words and numbers, and then its block's number, its length
 * and the flags below. A bare number outside a link is hashed with the phrase before it, so "3 : 1" is not "1 : 3".
 */

/** A page with so many letters that no listed page has is always listed. */
export const PASSAGE_LETTERS = 80;

/** In a link or a form's control: it speaks of another page, or of none. */
export const LINKED = 1;
export const HEADING = 2;
export const TITLE = 4;
export const HAS_NUMBER = 8;
/** The address of a picture or of other embedded media. */
export const MEDIA = 32;

export const MOST_LETTERS = 255;
export const LAST_BLOCK = 0xffff;

export const lettersOf = (facts: number): number => (facts >>> 8) & MOST_LETTERS;

/** The index of the phrase's block in `blocks` and `places`. */
export const blockOf = (facts: number): number => (facts >>> 16) * 2;

/** A date's weekday and month have this many letters at most. */
export const DATE_LETTERS = 19;

/** A link's *label* is the hash of its longest phrase, whose lowest bits are these flags. */

/** It asks for confirmation, or names a method. */
export const ACTION = 1;
/** A script or a load-more control holds it, so no visitor may ever be sent there. */
export const GUESSED = 2;
export const NOFOLLOW = 4;
/** Its label has words or a picture, and not only a number or a sign. */
export const WORDED = 8;
/** Its few words stand beside a number, as in a date or "Page 2", so it is no name. */
export const COUNTS = 16;
/** Its words order something to be done, as "Add to basket" does. */
export const COMMAND = 32;
export const LABEL_FLAGS = 63;

/** The hash by which a phrase is known as a label. */
export const asLabel = (hash: number): number => (hash & ~LABEL_FLAGS) | WORDED;

/** Zero unless the label may be a name. */
export const nameIn = (label: number): number => (label & COUNTS ? 0 : wordsOf(label));

/** Without the flags that speak of one link. Zero if it has no words. */
export const wordsOf = (label: number): number => (label & WORDED ? asLabel(label) : 0);
