import { dropParams, isToken, pathOf } from '../../rules/url.js';
import { SESSIONS } from '../thresholds.js';

/** A part of a URL that may be a session id under a name that we do not know. */
export interface Suspect {
  /** Where it stands, and its rough length: a name may hold a session in one link and a record's number in the next. */
  name: string;
  value: string;
  without: string;
  /** The URL with a token that the site never gave out. */
  madeUp: string;
}

// A parameter of the query or of the path, or else a segment.
const PLACES = /([?&;][^?&;=/]+=)([\w.,%+=~-]{6,})(?=[&;/?]|$)|\/([\w-]{12,})(?=[/;?]|$)/g;

const mayBeSession = (value: string): boolean =>
  isToken(value.replace(/%(?:2B|2F|3D)|[+=~]/g, '')) || /^[\d.]+$|^(?=.*\d)(?=.*[a-z])[a-z\d]{8,}$/i.test(value);

/** Another token from the same alphabet. */
const altered = (token: string): string =>
  token.replace(/%..|[\da-e]/gi, (sign) =>
    sign.length > 1 ? sign : sign === '9' ? '1' : String.fromCharCode(sign.charCodeAt(0) + 1),
  );

/** The values in a key that are long enough for a token. */
export function tokensIn(key: string): Suspect[] {
  const found: Suspect[] = [];
  const pathLength = pathOf(key).length;
  for (const { 0: whole, 1: parameter, 2: given, 3: segment, index } of key.matchAll(PLACES)) {
    const [value, head, tail] = [(given ?? segment) as string, key.slice(0, index), key.slice(index + whole.length)];
    if (index >= pathLength ? !parameter || tail[0] === '/' : !isToken(value)) continue;
    const place = parameter?.slice(1) ?? (tail[0] === '/' ? `/${head.split('/').length}/` : '/');
    const rest = parameter?.[0] === '?' && tail ? `?${tail.slice(1)}` : tail;
    found.push({
      name: `${place}${Math.round(Math.log2(value.replace(/%../g, '%').length))}`,
      value,
      without: (head || (rest[0] === '/' ? '' : '/')) + rest,
      madeUp: head + (parameter ?? '/') + altered(value) + tail,
    });
  }
  return found;
}

/** A site has a few names for its session. Each further name would cost a request and 500 bytes. */
const MOST_NAMES = 1_000;

interface Evidence {
  /** For each script, the shape of the first page that did without the token. */
  confirmed: Map<string, number>;
  shapes: Set<number>;
  /** For each script, how many of its pages have differed without it. */
  refuted: Map<string, number>;
}

/**
 * What experiments have shown about tokens. A finding is `name` for the whole site, or `name path` for one script:
 * the same name may be a session on one page and pick the record on another.
 */
export class Sessions {
  readonly findings: Set<string>;
  readonly #evidence = new Map<string, Evidence>();
  readonly #isAllowed: (key: string) => boolean;
  readonly #dropped: string[];

  /** `dropped` are the parameters that the user wants taken out of every link. */
  constructor(findings: string[], isAllowed: (key: string) => boolean = () => false, dropped: string[] = []) {
    this.#dropped = dropped;
    this.#isAllowed = isAllowed;
    this.findings = new Set(findings);
  }

  /** The key without the dropped parameters, and without the session ids that are known by now. */
  readonly strip = (given: string): string => {
    const key = dropParams(given, this.#dropped);
    if (this.findings.size === 0 || key[0] !== '/') return key;
    const isFound = ({ name, without }: Suspect): boolean =>
      this.findings.has(name) || this.findings.has(`${name} ${pathOf(without)}`);
    const known = tokensIn(key).find((token) => /\d|[a-z][A-Z]|^[a-f]+$/.test(token.value) && isFound(token));
    return known && !this.#isAllowed(key) ? this.strip(known.without) : key;
  };

  /** The tokens of a URL that are worth an experiment. */
  suspects(key: string): Suspect[] {
    if (key.search(PLACES) < 0 || !/[=/][\w.,%+~-]*\d|=.{20}/.test(key) || this.#isAllowed(key)) return [];
    return tokensIn(key).filter(({ name, value, without }) => {
      const known = this.#evidence.get(name);
      const tries = this.isTrusted(name) ? SESSIONS.triesIfTrusted : 1;
      if ((known?.refuted.get(pathOf(without)) ?? 0) >= tries || !mayBeSession(value)) return false;
      if (!known) return this.#evidence.size < MOST_NAMES;
      return known.refuted.size < SESSIONS.refutationsForSite + known.confirmed.size;
    });
  }

  isTrusted(name: string): boolean {
    return (this.#evidence.get(name)?.shapes.size ?? 0) >= SESSIONS.pagesForTrust;
  }

  refute({ name, without }: Suspect): void {
    const { refuted } = this.#evidenceFor(name);
    refuted.set(pathOf(without), (refuted.get(pathOf(without)) ?? 0) + 1);
  }

  /**
   * A dead id shows the same error page as no id, so one page that does without its token proves nothing about the
   * script. Two different pages do, and so does a site that is seen to hand out new tokens.
   */
  confirm({ name, without }: Suspect, shapeHash: number, isHandedOut: boolean): void {
    const { confirmed, shapes, refuted } = this.#evidenceFor(name);
    const script = pathOf(without);
    const first = confirmed.get(script) ?? shapeHash;
    confirmed.set(script, first);
    if (shapes.size < SESSIONS.pagesForTrust) shapes.add(shapeHash);
    if (first === shapeHash && (refuted.has(script) || !(isHandedOut || this.isTrusted(name)))) return;
    this.findings.add(confirmed.size >= SESSIONS.scriptsForSite && refuted.size === 0 ? name : `${name} ${script}`);
  }

  #evidenceFor(name: string): Evidence {
    const known = this.#evidence.get(name) ?? { confirmed: new Map(), shapes: new Set(), refuted: new Map() };
    this.#evidence.set(name, known);
    return known;
  }
}
