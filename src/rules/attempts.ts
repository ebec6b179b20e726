import { pathOf } from './url.js';

const MOST_IN_VAIN = 3;
/** A site with more folders and scripts than this, where the remedy failed, is not one that it helps. */
const MOST_PLACES = 100;

/** Rations a remedy that costs a request: it is given up for a top folder or a script where it has never helped. */
export class Attempts {
  readonly #folder: string;
  /** Failures by place and problem, or minus infinity once it has helped there. */
  readonly #inVain = new Map<string, number>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  allows(key: string, problem: string): boolean {
    const inVain = this.#inVain.get(this.#nameOf(key, problem));
    return inVain === undefined ? this.#inVain.size < MOST_PLACES : inVain < MOST_IN_VAIN;
  }

  note(key: string, problem: string, hasHelped: boolean): void {
    const name = this.#nameOf(key, problem);
    this.#inVain.set(name, hasHelped ? Number.NEGATIVE_INFINITY : (this.#inVain.get(name) ?? 0) + 1);
  }

  #nameOf(key: string, problem: string): string {
    const path = pathOf(key);
    const slash = path.indexOf('/', this.#folder.length);
    return `${problem} ${slash >= 0 ? path.slice(0, slash) : path === key ? '' : path}`;
  }
}
