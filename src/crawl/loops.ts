import type { Context } from '../judge/context.js';
import type { Content, Fingerprint, Reading } from '../model.js';
import { CLOCK, LONG, listBlocks } from '../rules/blocks.js';
import { grownAgain } from '../rules/families.js';
import { HashIndex, hash53 } from '../rules/hash.js';
import type { Entry } from '../store/frontier.js';
import type { Fetcher } from './fetcher.js';
import { LOOPING, type Marks } from './marks.js';

type IsError = (key: string, page: Fingerprint) => Promise<boolean>;

/** A real tree may repeat a name, but not this often. */
const STEPS_AHEAD = 4;

const hashesOf = ({ blocks }: Fingerprint): Set<number> => new Set(listBlocks(blocks).map(({ hash }) => hash));

function countShapes({ blocks }: Fingerprint): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { shape } of listBlocks(blocks)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return counts;
}

/**
 * Finds the pages of an address that grows by the same step for ever, as /shop/en/en/ does. A counter, a clock or
 * breadcrumbs keep them from being duplicates, so each is held against one far ahead: what both show is the page's own.
 */
export class Loops {
  readonly #context: Context;
  readonly #fetcher: Fetcher;
  readonly #marks: Marks;
  readonly #isError: IsError;
  /** The length of the shortest address that has shown each content. */
  readonly #shortest = new HashIndex();

  constructor(context: Context, fetcher: Fetcher, marks: Marks, isError: IsError) {
    this.#context = context;
    this.#fetcher = fetcher;
    this.#marks = marks;
    this.#isError = isError;
  }

  /** Whether a page offers the step that led to it once more. Every page passes here, so it asks the site nothing. */
  isOffered(from: string, key: string, { links }: Content): boolean {
    const next = grownAgain(from, key);
    const id = next === undefined ? undefined : this.#context.urls.find(next);
    return id !== undefined && links.includes(id);
  }

  #linksOf({ links }: Content | Reading): string[] {
    const { urls, sessions } = this.#context;
    const keys = typeof links === 'string' ? links.split('\n') : Array.from(links, (id) => urls.keyOf(id));
    return keys.map(sessions.strip);
  }

  /** Whether a page shows nothing that a shorter address does not. */
  async isRepeat({ id, key, referrer }: Entry, from: string, content: Content): Promise<boolean> {
    const { pages, admission, budget } = this.#context;
    let [last, far] = [from, key];
    for (let i = 0; i < STEPS_AHEAD; i++) [last, far] = [far, grownAgain(last, far) as string];
    if (referrer === null || budget?.aborted || admission.refusal(far)) return false;
    const deeper = await this.#fetcher.peek(far);
    if (!deeper || !this.#linksOf(deeper).includes(grownAgain(last, far) as string)) return false;
    // An error page with relative links leads on for ever too, even from a real page.
    if (await this.#isError(key, content)) return true;
    if (await this.#isError(far, deeper)) return false;
    // Known pages are visited side by side, so the referrer may still be on its way.
    const parent = pages.get(referrer)?.content ?? (await this.#fetcher.peek(from));
    if (!parent) return false;
    this.#marks.add(id, LOOPING);

    const [kept, inherited] = [hashesOf(deeper), hashesOf(parent)];
    const blocks = listBlocks(content.blocks).filter(({ flags }) => !(flags & CLOCK));
    // Breadcrumbs stay too, but the far page has more of them.
    const [times, farTimes] = [countShapes(content), countShapes(deeper)];
    const own = blocks.filter(({ hash, shape }) => kept.has(hash) && times.get(shape) === farTimes.get(shape));
    // A long text that the far page lacks may be real, unless the step before has just brought such a text too.
    const hasPassingText = blocks.some(({ hash, flags }) => flags & LONG && !kept.has(hash));
    if (hasPassingText && !this.#marks.has(referrer, LOOPING)) return false;
    // A list may stand in one block with the links that grow. Breadcrumbs link the start of the address.
    const [farLinks, parentLinks] = [new Set(this.#linksOf(deeper)), new Set(this.#linksOf(parent))];
    const ownLinks = this.#linksOf(content).filter((link) => farLinks.has(link) && !far.startsWith(link));
    if (own.every(({ hash }) => inherited.has(hash)) && ownLinks.every((link) => parentLinks.has(link))) return true;

    const hash = hash53([...own.map((block) => block.hash), ...ownLinks].join());
    const shortest = this.#shortest.get(hash);
    if (shortest !== 0 && shortest <= key.length) return true;
    this.#shortest.set(hash, key.length);
    return false;
  }
}
