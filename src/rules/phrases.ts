import type { Fingerprint } from '../model.js';

/**
 * A page's *phrases*: its text cut at punctuation and at links, so that a title or a sentence is known again wherever
 * another page quotes it. Each is two numbers: a hash of its letters, without the words that hold a digit, and then
 * its block's number, its length and the flags below.
 */

/** In a link or a form's control: it speaks of another page, or of none. */
export const LINKED = 1;
export const HEADING = 2;
export const TITLE = 4;
/** It repeats a word of the page's own address, or is a sentence from elsewhere that is cut short. */
export const ECHO = 8;
/** A heading or a title that shows the last number of the page's own address. */
export const NUMBERED = 16;
/** The address of a picture or of other embedded media. */
export const MEDIA = 32;

export const MOST_LETTERS = 255;
export const LAST_BLOCK = 0xffff;

export const lettersOf = (facts: number): number => (facts >>> 8) & MOST_LETTERS;

/** The index of the phrase's block in `blocks` and `places`. */
export const blockOf = (facts: number): number => (facts >>> 16) * 2;

/** A date's weekday and month have this many letters at most. */
export const DATE_LETTERS = 19;

/** Whether a phrase is a few words beside a number, as those of a date are. They are new 84 times, and say nothing. */
export const isCaption = ({ places }: Pick<Fingerprint, 'places'>, facts: number): boolean =>
  lettersOf(facts) <= DATE_LETTERS && places[blockOf(facts) + 1] !== 0;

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
/** It is one of the few links in a form that asks for a password. */
export const SIGN_IN = 32;
/** Its words order something to be done, as "Add to basket" does. */
export const COMMAND = 64;
export const LABEL_FLAGS = 127;

/** The hash by which a phrase is known as a label. */
export const asLabel = (hash: number): number => (hash & ~LABEL_FLAGS) | WORDED;

/** Zero unless the label may be a name. */
export const nameIn = (label: number): number => (label & COUNTS ? 0 : wordsOf(label));

/** Without the flags that speak of one link. Zero if it has no words. */
export const wordsOf = (label: number): number => (label & WORDED ? asLabel(label) : 0);
