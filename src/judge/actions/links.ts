import type { Page, Visit } from '../../model.js';
import { wordsOf } from '../../rules/phrases.js';
import type { Entry } from '../../store/frontier.js';
import type { Refusal } from '../admission.js';
import type { Context } from '../context.js';
import { ACTS, NAMED } from '../marks.js';
import { narrowPattern } from '../site/addresses.js';
import { actionIn } from './address.js';

const ASKS = 'its link asks for confirmation or names a method';
const RETURNS = 'the links like it only redirect back to the page that carries them';
/** So many URLs of a kind, each under a name of its own, are a catalogue. As many that lead straight back are a control. */
const FEWEST = 3;
const MOST_KINDS = 10_000;

/** Knows actions by their links and their replies. What an address alone shows is in address.ts. */
export class LinkActions {
  readonly #context: Context;
  /** For each kind whose verb may be a name: its first labels. True once they have shown it to be one. */
  readonly #catalogues = new Map<string, number[] | true>();
  /** For each kind: how many of its first replies led back, or -1 once one did not. */
  readonly #returns = new Map<string, number>();
  /** The URLs that gave those replies. */
  readonly #tried = new Map<string, number[]>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** A link to this URL says that it does something. */
  note(id: number): void {
    const { marks, admission, urls } = this.#context;
    if (!(marks.add(id, ACTS) & ACTS)) admission.shun(urls.keyOf(id));
  }

  /** Why a URL that its address lets through is not requested. */
  objection({ id, key }: Entry, kind: string | undefined, previous: Page | undefined): Refusal | undefined {
    const { marks, admission } = this.#context;
    const remembered =
      previous?.reason === 'action' && (previous.detail === ASKS || previous.detail === RETURNS) && previous.detail;
    const isControl = kind !== undefined && (this.#returns.get(kind) ?? 0) >= FEWEST && !marks.has(id, NAMED);
    const evidence = marks.has(id, ACTS) ? ASKS : isControl ? RETURNS : remembered;
    if (!evidence || admission.isAllowed(key)) return undefined;
    admission.shun(key);
    if (evidence === RETURNS && kind !== undefined) this.#prove(kind);
    return ['action', evidence];
  }

  /** The URLs that showed a kind to be a control are actions like the rest, and are not requested on later nights. */
  #prove(kind: string): void {
    const { pages } = this.#context;
    this.#returns.set(kind, FEWEST);
    for (const id of this.#tried.get(kind)?.splice(0) ?? []) {
      const page = pages.get(id);
      if (page) pages.put({ ...page, outcome: 'skipped', reason: 'action', detail: RETURNS, target: null });
    }
  }

  /** Whether a URL that sounds like an action is a page all the same, as /video.php?action=watch&id=12 may be. */
  isNamedPage({ id, key, label }: Pick<Entry, 'id' | 'key' | 'label'>, previous: Page | undefined): boolean {
    const { marks, model } = this.#context;
    if (marks.has(id, ACTS) || !actionIn(key)?.mayBeName) return false;
    const name = narrowPattern(key).replace(/=[^&]*$/, '=');
    const isListed = previous?.reason === null && previous.content !== null;
    if (isListed) this.#catalogues.set(name, true);
    const known = this.#catalogues.get(name) ?? [];
    const isName = (words: number): boolean => model.labels.get(words) === 1;
    if (known === true) return isListed || isName(wordsOf(label));
    if (known.length < FEWEST * 4 && wordsOf(label) !== 0 && !known.includes(wordsOf(label)))
      known.push(wordsOf(label));
    if (this.#catalogues.size < MOST_KINDS) this.#catalogues.set(name, known);
    return false;
  }

  /** Call it when every link that is within reach has been seen: "Lock" is a name too, as long as one page has it. */
  findCatalogues(): boolean {
    let hasFound = false;
    for (const [name, labels] of this.#catalogues) {
      const names = labels === true ? [] : labels.filter((words) => this.#context.model.labels.get(words) === 1);
      if (names.length < FEWEST) continue;
      this.#catalogues.set(name, true);
      hasFound = true;
    }
    return hasFound;
  }

  /** Whether the replies under way may show a kind to be a control, so that no more of it should be sent meanwhile. */
  isOnTrial({ id, label }: Entry, kind: string, pending: number): boolean {
    const returns = this.#returns.get(kind) ?? 0;
    return (
      returns >= 0 &&
      returns < FEWEST &&
      returns + pending >= FEWEST &&
      pending > 0 &&
      wordsOf(label) !== 0 &&
      !this.#context.marks.has(id, NAMED)
    );
  }

  observe({ id, key, referrer, hops }: Entry, kind: string, { outcome, status, target }: Visit): void {
    const returns = this.#returns.get(kind) ?? 0;
    if (returns < 0 || outcome === 'failed' || (returns === 0 && this.#returns.size >= MOST_KINDS)) return;
    const isBack = target === referrer && hops === 0 && outcome === 'redirect' && status !== 301 && status !== 308;
    this.#returns.set(kind, isBack ? returns + 1 : -1);
    if (!isBack) return;
    this.#context.admission.shun(key);
    if (returns < FEWEST) this.#tried.set(kind, [...(this.#tried.get(kind) ?? []), id]);
  }
}
