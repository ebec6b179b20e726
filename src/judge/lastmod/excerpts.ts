import type { Reader } from '../../extract/read.js';
import type { Content } from '../../model.js';
import { header, type Reply } from '../../net/reply.js';
import { haveComparableFingerprints } from '../../rules/page-state.js';
import { Notes } from '../../store/notes.js';
import type { Context } from '../context.js';
import { changesOf } from './changes.js';

const MOST_BLOCKS = 200;
const MOST_CHARACTERS = 300;

/** Storage holds hashes alone, so the text of what has changed is noted while the reply is at hand. */
export class Excerpts {
  readonly #context: Context;
  readonly #reader: Reader;
  #notes: Notes | undefined;

  constructor(context: Context, reader: Reader) {
    this.#context = context;
    this.#reader = reader;
  }

  async note({ id, key }: { id: number; key: string }, reply: Reply, before: Content, after: Content): Promise<void> {
    if (after.kind !== 'page' || !haveComparableFingerprints(before.stamp, after.stamp)) return;
    const blocks = changesOf(this.#context, key, before, after).filter(({ sort }) => sort !== 'removed');
    if (blocks.length === 0) return;
    const textOf = await this.#reader.textsOf({
      key,
      contentType: header(reply, 'content-type'),
      body: reply.body,
      now: Date.now(),
    });
    this.#notes ??= new Notes(this.#context.db);
    const texts = blocks
      .slice(0, MOST_BLOCKS)
      .map(({ block: { index } }) => [index, textOf(index).slice(0, MOST_CHARACTERS).toWellFormed()]);
    this.#notes.put(id, Object.fromEntries(texts));
  }

  /** By the index of their block. */
  of(id: number): Record<number, string> {
    return this.#notes?.get(id) ?? {};
  }
}
