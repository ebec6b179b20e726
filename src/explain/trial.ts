import { leewayOf } from '../output/kinds/leeway.js';
import { isGuess } from '../output/report/wording.js';
import { compilePatterns } from '../rules/robots.js';
import { bareHost, isOnHost, publicUrl } from '../rules/scope.js';
import { dropParams } from '../rules/url.js';
import type { Db } from '../store/database.js';
import { MARK, type Outline, type Verdict } from '../store/outline.js';
import { Urls } from '../store/urls.js';
import type { Sample } from '../summary.js';
import type { Crawl } from './crawls.js';
import type { Adjustments } from './options.js';
import { BEYOND, type Course, UNREACHED, walkAgain } from './reach.js';

const SAMPLE_SIZE = 100;

/** What a crawl would have come to with some more options, as far as storage can tell. */
export interface Trial {
  /** With `unreachable`, and without `undecided`. */
  listed: number;
  listedBefore: number;
  /** URLs that would no longer be requested. */
  spared: number;
  added: Sample<string>;
  removed: Sample<string>;
  /**
   * Listed pages that nothing would lead to any more. This storage goes on listing them as orphans, but a crawl from
   * empty storage would miss them, and no crawl would find new pages like them.
   */
  unreachable: Sample<string>;
  /** URLs that only a crawl can judge: they would be requested for the first time, or have lost their listed twin. */
  undecided: number;
  /** `maxPages` is below the number of requests, and which pages it would cut is not known. */
  isCapped: boolean;
  /** So many published URLs would go that the first such crawl needs `force`. */
  needsForce: boolean;
}

/** Gives a URL's verdict under the options, or `undecided`. */
function judge(
  { facts }: Crawl,
  options: Adjustments,
): (key: string, was: Verdict, isRequested: boolean) => Verdict | 'undecided' {
  const { include: before = [] } = facts.patterns;
  const include = [...before, ...options.include];
  const [excluded, unlisted, included, allowed] = [
    options.exclude,
    [...facts.patterns.unlisted, ...options.unlisted],
    include,
    options.allow,
  ].map((patterns) => {
    const matches = compilePatterns(patterns);
    return (key: string): boolean => matches(key) !== undefined;
  }) as [Test, Test, Test, Test];
  const aliases = new Set(
    options.alias.map((host) => new URL(`http://${host}`)).map((url) => bareHost(url) + url.port),
  );
  return (key, was, isRequested) => {
    if (!isOnHost(key)) {
      const url = aliases.size > 0 ? URL.parse(key) : null;
      return url && aliases.has(bareHost(url) + url.port) ? 'undecided' : was;
    }
    if (was !== 'out of scope' && excluded(key)) return 'excluded';
    const isOverruled = (isGuess(was) && allowed(key)) || (was === 'nofollow' && options.followNofollow);
    if (was !== 'listed' && was !== 'unlisted' && !isOverruled) return was;
    if (unlisted(key) || (include.length > 0 && !included(key))) return 'unlisted';
    return isRequested ? 'listed' : 'undecided';
  };
}
type Test = (key: string) => boolean;

/** Links to a URL with one of these parameters lead to the URL without it. Where that was never seen, the first stands in for it. */
function mergeUrls(outline: Outline, urls: Urls, names: string[], course: Course): Map<number, string> {
  const standIns = new Map<string, number>();
  if (names.length === 0) return new Map();
  outline.each((id, key) => {
    const plain = dropParams(key, names);
    if (plain === key) return;
    const known = urls.find(plain);
    const place = known !== undefined && outline.verdictOf(known) ? known : standIns.get(plain);
    if (place === undefined) standIns.set(plain, id);
    else course.leadsTo[id] = place;
  });
  return new Map([...standIns].map(([key, id]) => [id, key]));
}

/** Changes `outline` to what it would be with the options, and tells the difference. */
export function tryOptions(db: Db, crawl: Crawl, outline: Outline, options: Adjustments, hasBase: boolean): Trial {
  const { site } = crawl.facts;
  const isPublished = crawl.run.outcome === 'published';
  let leeway = leewayOf(outline, isPublished, hasBase) ?? Number.POSITIVE_INFINITY;
  const sample = (): Sample<string> => ({ count: 0, first: [] });
  const trial = {
    listed: 0,
    listedBefore: 0,
    spared: 0,
    added: sample(),
    removed: sample(),
    unreachable: sample(),
    undecided: 0,
  };
  const note = (list: Sample<string>, key: string): void =>
    void (list.count++ < SAMPLE_SIZE && list.first.push(publicUrl(site, key)));

  const plain = (): Course => ({ leadsTo: new Int32Array(outline.size), isClosed: new Uint8Array(outline.size) });
  const course = { ...plain(), maxDepth: options.maxDepth, followsAll: options.followNofollow };
  const renamed = mergeUrls(outline, new Urls(db), options.dropParam, course);
  const verdictFor = judge(crawl, options);
  const wasListed = new Uint8Array(outline.size);
  outline.each((id, key, was) => {
    const verdict = verdictFor(renamed.get(id) ?? key, was, outline.has(id, MARK.requested));
    wasListed[id] = Number(was === 'listed');
    course.isClosed[id] = Number(verdict === 'excluded');
    if (course.leadsTo[id] === 0 && (verdict === 'undecided' || (renamed.has(id) && verdict !== 'listed')))
      trial.undecided++;
    if (verdict !== 'undecided') outline.set(id, verdict);
  });

  const isRerouted = options.exclude.length + options.dropParam.length > 0 || options.maxDepth !== undefined;
  const after = isRerouted ? walkAgain(db, crawl, course) : undefined;
  // Nothing may have led to an orphan before either.
  const hasOrphans = outline.marks.some((marks) => marks & MARK.orphans);
  const before = isRerouted && hasOrphans ? walkAgain(db, crawl, plain()) : undefined;
  let requested = 0;
  outline.each((id, key, judged) => {
    const isDropped = course.leadsTo[id] !== 0;
    const isTooDeep = after?.[id] === BEYOND && outline.has(id, MARK.requested);
    const verdict = isDropped ? undefined : isTooDeep && judged !== 'excluded' ? 'not reached' : judged;
    outline.set(id, verdict);
    if (outline.has(id, MARK.requested) && (isDropped || isTooDeep || verdict === 'excluded')) {
      trial.spared++;
      outline.marks[id] = (outline.marks[id] as number) & ~MARK.requested;
    }
    if (outline.has(id, MARK.requested)) requested++;
    if (wasListed[id]) trial.listedBefore++;
    if (wasListed[id] && verdict !== 'listed') {
      note(trial.removed, key);
      if (isPublished || !outline.has(id, MARK.added)) leeway--;
    }
    if (verdict !== 'listed') return;
    trial.listed++;
    if (!wasListed[id]) note(trial.added, key);
    if (after?.[id] === UNREACHED && before?.[id] !== UNREACHED) note(trial.unreachable, key);
  });

  for (const [id, twin] of crawl.fates.targets('duplicate', 'view'))
    if (isGuess(outline.verdictOf(id) ?? '') && wasListed[twin] && outline.verdictOf(twin) !== 'listed')
      trial.undecided++;
  return { ...trial, isCapped: requested > (options.maxPages ?? requested), needsForce: leeway < 0 };
}
