import type { Content } from '../../model.js';
import { LINKED, lettersOf, MEDIA } from '../../rules/phrases.js';
import type { Context } from '../context.js';
import { leaveOut } from '../verdict.js';
import { FEWEST_VOTES, type Read, SENTENCE_LETTERS } from './survey.js';

const MOST_PAIRS = 200_000;
/** A word at the end of a file's name: IMG_7_medium.html. */
const SUFFIX = /[_-][a-z]+$/i;

function sentencesOf({ phrases }: Content): number {
  let sum = 0;
  for (let i = 0; i < phrases.length; i += 2) {
    const facts = phrases[i + 1] as number;
    if (!(facts & (MEDIA | LINKED)) && lettersOf(facts) >= SENTENCE_LETTERS) sum += phrases[i] as number;
  }
  return sum;
}

/** Finds the pages that a gallery makes for each size of a picture: the same words, under a name with one more part. */
export class Sizes {
  readonly #context: Context;
  /** For each suffix, the pages that have it, each followed by the one without. */
  readonly #pairs = new Map<string, number[]>();
  #count = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Call it for each page that would be listed. */
  add({ id, key, content }: Read): void {
    const { pages, urls } = this.#context;
    const { 0: suffix, index } = SUFFIX.exec(key.replace(/\.\w+$/, '')) ?? { index: 0 };
    if (!suffix || this.#count >= MOST_PAIRS) return;
    const plain = pages.get(urls.find(key.slice(0, index) + key.slice(index + suffix.length)) ?? 0);
    if (plain?.outcome !== 'ok' || plain.content?.kind !== 'page' || plain.content.title !== content.title) return;
    if (sentencesOf(plain.content) !== sentencesOf(content)) return;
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
