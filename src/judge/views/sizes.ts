import type { Context } from '../context.js';
import { leaveOut } from '../verdict.js';
import { type Own, ownContent } from './own.js';
import { FEWEST_VOTES, type Read, SENTENCE_LETTERS, type Survey } from './survey.js';

const MOST_PAIRS = 200_000;
/** A word at the end of a file's name: IMG_7_medium.html. */
const SUFFIX = /[_-][a-z]+$/i;

const sentencesOf = ({ text }: Own): number =>
  text.reduce((sum, { hash, letters, isMedia }) => (isMedia || letters < SENTENCE_LETTERS ? sum : sum + hash), 0);

/** Finds the pages that a gallery makes for each size of a picture: the same words, under a name with one more part. */
export class Sizes {
  readonly #context: Context;
  readonly #survey: Survey;
  /** For each suffix, the pages that have it, each followed by the one without. */
  readonly #pairs = new Map<string, number[]>();
  #count = 0;

  constructor(context: Context, survey: Survey) {
    this.#context = context;
    this.#survey = survey;
  }

  /** Call it for each page that would be listed. */
  add(own: Own): void {
    const { pages, urls } = this.#context;
    const { id, key, content } = own.page;
    const { 0: suffix, index } = SUFFIX.exec(key.replace(/\.\w+$/, '')) ?? { index: 0 };
    if (!suffix || this.#count >= MOST_PAIRS) return;
    const plain = pages.get(urls.find(key.slice(0, index) + key.slice(index + suffix.length)) ?? 0);
    if (plain?.outcome !== 'ok' || plain.content?.kind !== 'page' || plain.content.title !== content.title) return;
    if (sentencesOf(ownContent(this.#context, this.#survey, plain as Read)) !== sentencesOf(own)) return;
    const twin = plain.reason === 'duplicate' ? plain.target : plain.reason === null ? plain.id : null;
    if (twin === null) return;
    if (!this.#pairs.get(suffix)?.push(id, twin)) this.#pairs.set(suffix, [id, twin]);
    this.#count++;
  }

  settle(): void {
    for (const [suffix, ids] of this.#pairs) {
      for (let i = 0; ids.length >= FEWEST_VOTES * 2 && i < ids.length; i += 2) {
        const evidence = `the same title and text under a name with ${suffix}, as on ${ids.length / 2} pages`;
        leaveOut(this.#context, this.#context.pages.get(ids[i] as number) as Read, 'view', evidence, ids[i + 1]);
      }
    }
  }
}
