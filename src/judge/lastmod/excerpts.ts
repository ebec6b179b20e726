import type { Reader } from '../../extract/read.js';
import type { Content, Reading } from '../../model.js';
import { header, type Reply } from '../../net/reply.js';
import { LONG } from '../../rules/blocks.js';
import { haveComparableFingerprints } from '../../rules/page-state.js';
import { Notes } from '../../store/notes.js';
import type { Context } from '../context.js';
import { changesOf } from './changes.js';
import { type Meaning, meaningOf } from './meaning.js';

/** A board of a hundred threads has an age and two counters for each. */
const MOST_BLOCKS = 300;
/** Two lines of a terminal. */
const MOST_CHARACTERS = 160;

/** The beginning of a block that has changed, with what its words mean. */
export type Excerpt = Meaning & { text: string };

/** Storage holds hashes alone, so the text of what has changed is noted while the reply is at hand. */
export class Excerpts {
  readonly #context: Context;
  readonly #reader: Reader;
  #notes: Notes<Excerpt> | undefined;

  constructor(context: Context, reader: Reader) {
    this.#context = context;
    this.#reader = reader;
  }

  async note({ id, key }: { id: number; key: string }, reply: Reply, before: Content, after: Reading): Promise<void> {
    if (after.kind !== 'page' || !haveComparableFingerprints(before.stamp, this.#context.stamp)) return;
    const changes = changesOf(this.#context, key, before, { ...before, ...after, links: before.links });
    const blocks = new Set(changes.flatMap(({ sort, block }) => (sort === 'removed' ? [] : block)));
    if (blocks.size === 0) return;
    const now = Date.now();
    const textOf = await this.#reader.textsOf({
      key,
      contentType: header(reply, 'content-type'),
      body: reply.body,
      now,
    });
    const excerpts: Record<number, Excerpt> = {};
    for (const { index, flags } of [...blocks].slice(0, MOST_BLOCKS)) {
      const whole = textOf(index);
      const text = whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS).toWellFormed()}…` : whole;
      excerpts[index] = { text, ...meaningOf(whole, index > 0 ? textOf(index - 2) : '', (flags & LONG) !== 0, now) };
    }
    this.#notes ??= new Notes(this.#context.db);
    this.#notes.put(id, excerpts);
  }

  /** By the index of their block. */
  of(id: number): Record<number, Excerpt> {
    return this.#notes?.get(id) ?? {};
  }
}
