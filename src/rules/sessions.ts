import type { Fingerprint } from '../model.js';
import { isToken, nameOf, pairsOf, pathOf, withPairs } from './url.js';

/** A part of a URL that may be a session id under a name that we do not know. */
export interface Suspect {
  /** `name=` for a parameter, `;name=` for one in the path, or the path before a segment. */
  name: string;
  without: string;
  /** The URL with a token that the site never gave out. */
  madeUp: string;
}

const mayBeSession = (value: string): boolean =>
  isToken(value) || /^[\d.]{6,}$|^(?=.*\d)(?=.*[a-z])[a-z\d]{8,}$/i.test(value);

/** Another token from the same alphabet. */
const altered = (token: string): string =>
  token.replace(/[\da-e]/gi, (sign) => (sign === '9' ? '1' : String.fromCharCode(sign.charCodeAt(0) + 1)));

/** `isCandidate` decides by the name and the value. */
function tokensIn(key: string, isCandidate: (name: string, value: string) => boolean): Suspect[] {
  const [path, pairs] = [pathOf(key), pairsOf(key)];
  const found: Suspect[] = [];
  pairs.forEach((pair, i) => {
    const name = `${nameOf(pair)}=`;
    const value = pair.slice(name.length);
    if (!isCandidate(name, value)) return;
    found.push({
      name,
      without: withPairs(path, pairs.toSpliced(i, 1)),
      madeUp: withPairs(path, pairs.with(i, name + altered(value))),
    });
  });
  for (const { 0: whole, 1: parameter, 2: value = '', index } of path.matchAll(
    /(?:(;\w+=)|\/)([\w-]{12,})(?=[/;]|$)/g,
  )) {
    const [head, tail] = [path.slice(0, index), key.slice(index + whole.length)];
    const name = parameter ?? `${head}/`;
    // A token at the end of a path names the page.
    if ((!parameter && tail[0] !== '/') || !isCandidate(name, value)) continue;
    found.push({ name, without: head + tail, madeUp: head + (parameter ?? '/') + altered(value) + tail });
  }
  return found;
}

const CONFIRMATIONS_FOR_SCRIPT = 2;
const SCRIPTS_FOR_SITE = 5;
const REFUTATIONS_FOR_SITE = 5;

/**
 * What experiments have shown about tokens. A finding is `name` for the whole site, or `name path` for one script:
 * the same name may be a session on one page and pick the record on another.
 */
export class Sessions {
  readonly #findings: Set<string>;
  readonly #confirmed = new Map<string, Map<string, number>>();
  readonly #refuted = new Map<string, Set<string>>();

  constructor(findings: string[]) {
    this.#findings = new Set(findings);
  }

  get findings(): string[] {
    return [...this.#findings];
  }

  /** The key without the session ids that are known by now. */
  readonly strip = (key: string): string => {
    if (this.#findings.size === 0 || key[0] !== '/') return key;
    const known = tokensIn(key, (_, value) => /^[\w.,-]{6,}$/.test(value) && /\d|\w{12}/.test(value)).find(
      ({ name, without }) => this.#findings.has(name) || this.#findings.has(`${name} ${pathOf(without)}`),
    );
    return known ? this.strip(known.without) : key;
  };

  /** The tokens of a URL that are worth an experiment. */
  suspects(key: string): Suspect[] {
    if (!/[?;]|[\w-]{12}\//.test(key)) return [];
    return tokensIn(key, (_, value) => mayBeSession(value)).filter(({ name, without }) => {
      const scripts = this.#refuted.get(name);
      return !scripts || (scripts.size < REFUTATIONS_FOR_SITE && !scripts.has(pathOf(without)));
    });
  }

  note({ name, without }: Suspect, isSession: boolean): void {
    const script = pathOf(without);
    if (!isSession) {
      this.#refuted.set(name, (this.#refuted.get(name) ?? new Set()).add(script));
      return;
    }
    const scripts = this.#confirmed.get(name) ?? new Map<string, number>();
    this.#confirmed.set(name, scripts.set(script, (scripts.get(script) ?? 0) + 1));
    if ((scripts.get(script) as number) >= CONFIRMATIONS_FOR_SCRIPT) this.#findings.add(`${name} ${script}`);
    if (scripts.size >= SCRIPTS_FOR_SITE && !this.#refuted.has(name)) this.#findings.add(name);
  }
}

/** Whether a page is the same without its token and with a made-up one. Numbers may differ if they always do. */
export function ignoresToken(page: Fingerprint, without: Fingerprint, madeUp: Fingerprint): boolean {
  if (page.shapeHash !== without.shapeHash || page.shapeHash !== madeUp.shapeHash) return false;
  return page.textHash === without.textHash ? page.textHash === madeUp.textHash : without.textHash !== madeUp.textHash;
}
