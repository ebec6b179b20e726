import type { Content, Fingerprint, Visit } from '../../model.js';
import type { Reply } from '../../net/reply.js';
import { CLOCK } from '../../rules/blocks.js';
import { absent } from '../../rules/page-state.js';
import { pathOf } from '../../rules/url.js';
import type { Entry } from '../../store/frontier.js';
import type { Context } from '../context.js';
import type { Finding, Probe } from '../probe.js';
import { unlikeBlocks } from '../site/difference.js';
import { SESSIONS } from '../thresholds.js';
import { type Suspect, tokensIn } from './tokens.js';

/** Replies that an experiment has brought wait for their URL's turn, up to this many. */
const MOST_GIVEN = 100;

const tokensUnder = (name: string, keys: string[]): Suspect[] =>
  keys.flatMap(tokensIn).filter((token) => token.name === name);

/** Asks for a key, and follows a redirect that adds a token other than the one in `known`. */
async function open(probe: Probe, key: string, known?: string): Promise<Finding> {
  const finding = await probe.again(key);
  const target = finding.is === 'absent' ? finding.target : undefined;
  const addsToken = target && target !== known && tokensIn(target).some(({ without }) => without === key);
  return addsToken ? probe.again(target) : finding;
}

type Sight = [key: string, page: Fingerprint];

/** Two pages are the same if they differ only in places that change from one request to the next. */
async function isSame(probe: Probe, one: Sight, other: Sight): Promise<boolean> {
  if (one[1].textHash === other[1].textHash) return true;
  let left = unlikeBlocks(one[1], other[1])?.filter(({ flags }) => !(flags & CLOCK));
  if (!left || left.filter(({ inWords }) => inWords).length > SESSIONS.mostRestless) return false;
  async function changing([key, page]: Sight): Promise<number[]> {
    const finding = await open(probe, key);
    return (finding.is === 'page' && unlikeBlocks(page, finding.reading)?.map(({ index }) => index)) || [];
  }
  // Words must change with the token in place, for a script may show a random record when it is given none.
  for (let i = 0; i < SESSIONS.rereadings && left.some(({ inWords }) => inWords); i++) {
    const places = await changing(one);
    left = left.filter(({ index }) => !places.includes(index));
  }
  const places = left.length === 0 || left.some(({ inWords }) => inWords) ? [] : await changing(other);
  return left.every(({ index }) => places.includes(index));
}

async function showsSame(probe: Probe, one: Sight, key: string): Promise<boolean | 'unknown'> {
  const finding = await probe.again(key);
  if (finding.is !== 'page') return finding.is === 'unknown' && 'unknown';
  return finding.reading.shapeHash === one[1].shapeHash || isSame(probe, one, [key, finding.reading]);
}

export type SessionTrials = ReturnType<typeof sessionTrials>;

/** Finds session ids under unknown names, by asking for a page without them. */
export function sessionTrials({ sessions, admission, pages, urls, marks, budget }: Context, probe: Probe) {
  /** For each script: how many of its trials got no answer. */
  const unknowns = new Map<string, number>();
  /** The text and the plain address of the last page that did without its token. Expired searches all show one notice. */
  let lastSame = '';
  const linksOf = (content?: Content | null): string[] => Array.from(content?.links ?? [], (id) => urls.keyOf(id));

  /** Whether a page is the same without a token. A reply is what its plain address gave, and means yes. */
  async function isSession(entry: Entry, content: Content, suspect: Suspect): Promise<Reply | boolean | 'unknown'> {
    const [{ key, referrer }, { name, value, without, madeUp }] = [entry, suspect];
    if (lastSame === `${content.textHash} ${without}`) return true;
    const [own, isTrusted] = [tokensUnder(name, linksOf(content)), sessions.isTrusted(name)];
    // A session id goes along to other pages, while a record's number belongs to its script.
    const around = (): Suspect[] => [...own, ...tokensUnder(name, linksOf(pages.get(referrer ?? 0)?.content))];
    if (value.length < SESSIONS.shortestLoneToken && !isTrusted && around().every((one) => one.without === without))
      return false;
    const failures = unknowns.get(pathOf(without)) ?? 0;
    const finding = failures < SESSIONS.mostUnknowns ? await open(probe, without, key) : ({ is: 'unknown' } as const);
    if (finding.is === 'unknown') unknowns.set(pathOf(without), failures + 1);
    if (finding.is !== 'page') return finding.is === 'unknown' && 'unknown';
    if (!(await isSame(probe, [key, content], [without, finding.reading]))) return false;
    const values = new Set(own.map((token) => token.value));
    const isHandedOut = tokensUnder(name, finding.reading.links.split('\n')).some((token) => !values.has(token.value));
    // A script may show its first record when it is given no id, but seldom for a wrong one too.
    const answer = isHandedOut || isTrusted || (await showsSame(probe, [key, content], madeUp));
    if (answer !== true) return answer;
    sessions.confirm(suspect, content.shapeHash, isHandedOut && values.size > 0);
    lastSame = `${content.textHash} ${without}`;
    return finding.reply;
  }

  /** If the page is the same without a token in its URL, that URL only stands for the one without, whose reply goes to `given`. */
  async function withoutSession(entry: Entry, visit: Visit, given: Map<string, Reply>): Promise<Visit> {
    const { checkedAt } = visit;
    const standsFor = (key: string): Visit =>
      absent('skipped', 'session id', undefined, { target: urls.idOf(sessions.strip(key)), checkedAt });
    if (sessions.strip(entry.key) !== entry.key) return standsFor(entry.key);
    let isUntried = false;
    for (const suspect of sessions.suspects(entry.key)) {
      const { without, madeUp } = suspect;
      if (!admission.mayProbe(without) || !admission.mayProbe(madeUp)) continue;
      const answer = await isSession(entry, visit.content as Content, suspect);
      const isWanted = (): boolean => sessions.strip(without) === without && !marks.queued.has(urls.idOf(without));
      if (typeof answer === 'object' && given.size < MOST_GIVEN && isWanted()) given.set(without, answer);
      if (answer === 'unknown') isUntried = true;
      else if (answer) return standsFor(without);
      else sessions.refute(suspect);
    }
    return isUntried ? { ...visit, served: { ...visit.served, untried: true } } : visit;
  }

  /** The page of a server that redirects each visitor to the same address with a new session id. */
  async function behindRedirect(key: string, target: string): Promise<Reply | undefined> {
    const suspect = sessions.suspects(target).find(({ without }) => without === key);
    const answer = (suspect || target === key) && !budget.aborted ? await open(probe, key, target) : undefined;
    if (answer?.is !== 'page' || (suspect && (await showsSame(probe, [key, answer.reading], target)) !== true))
      return undefined;
    if (suspect) sessions.confirm(suspect, answer.reading.shapeHash, true);
    return answer.reply;
  }
  return { withoutSession, behindRedirect };
}
