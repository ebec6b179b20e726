import { HashIndex } from '../../rules/hash.js';
import type { Context } from '../context.js';
import type { Finding } from './case.js';
import { type Own, ownContent } from './own.js';
import { itemsOf, type Shown } from './shown.js';
import { steadyHash } from './steady.js';
import type { Read, Survey } from './survey.js';

interface Copy {
  finding: Finding | undefined;
  /** A listed page has the same text and other links, and it is not yet known which of those lead anywhere. */
  isInDoubt: boolean;
  /** Call it if the page is listed. */
  enter(): void;
}

/** Finds the pages that show exactly what a listed one does, whatever their counters and rotating boxes show. */
export class Copies {
  readonly #context: Context;
  readonly #survey: Survey;
  readonly #shown: Shown;
  /** The first listed page with each text, and with each text and its links as they are written. */
  readonly #firsts = new HashIndex(1 << 20);

  constructor(context: Context, survey: Survey, shown: Shown) {
    this.#context = context;
    this.#survey = survey;
    this.#shown = shown;
  }

  /** A page that `stays` is a copy only if its links are the same too, since what those lead to is judged anew each night. */
  of(own: Own, areItemsKnown: boolean, stays: boolean): Copy {
    const { id, key, content } = own.page;
    const text = steadyHash(this.#context, key, content);
    const written = (text + content.linkHash + 1) % Number.MAX_SAFE_INTEGER;
    const first = this.#firsts.get(text);
    const twin =
      this.#firsts.get(written) || (first !== 0 && !stays && this.#hasSameItems(own, first, areItemsKnown) ? first : 0);
    return {
      finding: twin === 0 ? undefined : ['duplicate', 'the same text, links and media', twin],
      isInDoubt: first !== 0,
      enter: () => {
        for (const hash of [text, written]) if (this.#firsts.get(hash) === 0) this.#firsts.set(hash, id);
      },
    };
  }

  /** Links that only carry a page's own address along, to a form or a sort order, lead to nothing that is listed. */
  #hasSameItems(own: Own, id: number, areItemsKnown: boolean): boolean {
    const other = ownContent(this.#context, this.#survey, this.#context.pages.get(id) as Read);
    const theirs = new Set([id, ...other.links]);
    const ours = areItemsKnown ? itemsOf(own, this.#survey, this.#shown) : own.links;
    return ours.every((item) => theirs.has(item));
  }
}
