import { decodeHTML } from 'entities/decode';
import {
  COMMANDS,
  FILLERS,
  LABEL_COMMANDS,
  LABEL_OBJECTS,
  LABEL_VERBS,
  OBJECTS,
  plainWords,
  RECORDS,
  VERBS,
} from '../rules/action-words.js';
import { HashIndex, hash53, join53 } from '../rules/hash.js';
import { nameCode, TagRoles, type TagScanner } from './tags.js';

const CAPTIONS = ['alt', 'title', 'aria-label'].map((name) => nameCode(name));
/** "Zur Wunschliste hinzufügen" and "Ajouter à ma liste de souhaits" fit. */
const MOST_LETTERS = 36;
/** With so few, such as "×" or "[x]", a link is an icon. */
const ICON_LETTERS = 3;
const MOST_BYTES = 400;
/** In a manual, `remove` is the name of a method. */
const CODE = new TagRoles([[1, 'code tt kbd samp var']]);

const isObject = (word: string): boolean => OBJECTS.has(word) || RECORDS.has(word) || LABEL_OBJECTS.has(word);

/** Whether a label is an order and nothing else: "Log out", "Add to basket", "Beitrag melden", but not "Remove rust". */
function orders(label: string): boolean {
  const all = plainWords(label);
  if (COMMANDS.has(all.join('')) || LABEL_COMMANDS.has(all.join(''))) return true;
  const words = all.filter((word) => !FILLERS.has(word));
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (words.length === 1) return VERBS.has(first);
  const isVerb = (word: string): boolean => VERBS.has(word) || LABEL_VERBS.has(word);
  // German and Dutch put the verb last. In English that makes a noun: "Product update".
  const endsInVerb = isVerb(last) && last.endsWith('en');
  return (isVerb(first) && words.slice(1).every(isObject)) || (endsInVerb && words.slice(0, -1).every(isObject));
}

/** A manual links its page about a verb by that verb: sql-delete.html. */
const isAboutVerb = (href: string): boolean => VERBS.has(/([a-z]+)\.html?(?:#|$)/.exec(href.slice(-100))?.[1] ?? '');

const [NO, YES] = [1, 2];
const answers = new HashIndex(1 << 17);

/** Tells whether the open link's whole label, which is its text or else its icon's caption, orders something done. */
export class CommandLabel {
  readonly #scanner: TagScanner;
  #caption: string | undefined;
  #from = 0;
  #to = 0;
  #letters = 0;

  constructor(scanner: TagScanner) {
    this.#scanner = scanner;
  }

  begin(): void {
    this.#caption = undefined;
    this.#letters = 0;
    this.tag();
  }

  tag(): void {
    if (CODE.of(this.#scanner.tag)) this.#letters = Number.POSITIVE_INFINITY;
    if (this.#letters <= ICON_LETTERS) for (const name of CAPTIONS) this.#caption ||= this.#scanner.attribute(name);
  }

  text(start: number, end: number, letters: number): void {
    if (this.#letters === 0) this.#from = start;
    this.#to = end;
    this.#letters += letters;
  }

  /** `phrase` is the hash of the text's longest phrase. */
  isCommand(href: string, phrase = 0): boolean {
    const isIcon = this.#letters <= ICON_LETTERS && Boolean(this.#caption);
    if (this.#letters > MOST_LETTERS || (this.#letters === 0 && !isIcon)) return false;
    const caption = this.#caption as string;
    if ((isIcon ? caption.length : this.#to - this.#from) > MOST_BYTES) return false;
    const hash = isIcon ? hash53(caption) : join53(this.#letters, phrase);
    let answer = answers.get(hash);
    if (answer === 0) {
      const label = isIcon ? caption : decodeHTML(this.#scanner.slice(this.#from, this.#to).replace(/<[^<>]*>/g, ' '));
      answer = orders(label) ? YES : NO;
      answers.set(hash, answer);
    }
    return answer === YES && !isAboutVerb(href);
  }
}
