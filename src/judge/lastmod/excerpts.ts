import type { Reader } from '../../extract/read.js';
import { type Wording, wordingOf } from '../../extract/wording.js';
import type { Content, Reading } from '../../model.js';
import { header, type Reply } from '../../net/reply.js';
import { LONG } from '../../rules/blocks.js';
import { haveComparableBlocks } from '../../rules/lines.js';
import { Notes } from '../../store/notes.js';
import type { Known } from '../context.js';
import { differenceOf } from '../site/difference.js';

/** A board of 300 threads has an age and two counters for each. The characters fill two lines of a terminal. */
const MOST = { lines: 1_000, characters: 160 };

/** The beginning of a line that has changed, with what its words say. */
export type Excerpt = Wording & { text: string };

/** Storage holds hashes alone, so the text of what has changed is noted while the reply is at hand. */
export class Excerpts extends Notes<Excerpt> {
  readonly #reader: Reader;
  readonly #stamp: string;

  constructor({ db, stamp }: Known, reader: Reader) {
    super(db);
    this.#reader = reader;
    this.#stamp = stamp;
  }

  async note({ id, key }: { id: number; key: string }, reply: Reply, before: Content, after: Reading): Promise<void> {
    if (after.kind !== 'page' || !haveComparableBlocks(before.stamp, this.#stamp)) return;
    const { added, altered } = differenceOf(before, after);
    if (added.length + altered.length === 0) return;
    const [now, contentType, excerpts] = [Date.now(), header(reply, 'content-type'), {} as Record<number, Excerpt>];
    const textOf = await this.#reader.textsOf({ key, contentType, body: reply.body, now });
    for (const { index, flags } of [...altered.map(([, line]) => line), ...added].slice(0, MOST.lines)) {
      const whole = textOf(index);
      const text = whole.length > MOST.characters ? `${whole.slice(0, MOST.characters).toWellFormed()}…` : whole;
      excerpts[index] = { text, ...wordingOf(whole, index > 0 ? textOf(index - 2) : '', (flags & LONG) !== 0, now) };
    }
    this.put(id, excerpts);
  }
}
