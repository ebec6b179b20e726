import { Admission } from '../judge/admission.js';
import { adviceFor } from '../output/report/advice.js';
import { compilePatterns } from '../rules/robots.js';
import { folderOf, pairsOf, pathOf, withPairs } from '../rules/url.js';
import type { Fate } from '../store/fates.js';
import type { Crawl } from './crawls.js';
import type { Explanation } from './explanation.js';
import { stopAt } from './seen.js';

/** The spellings that people take for the same address, and crawlmap does not. */
export function nearKeys(key: string): Set<string> {
  const [path, pairs] = [pathOf(key), pairsOf(key)];
  const lower = path.replace(/%[\dA-F]{2}|[A-Z]/g, (sign) => (sign[0] === '%' ? sign : sign.toLowerCase()));
  const paths = [
    path.endsWith('/') ? path.slice(0, -1) : `${path}/`,
    path.endsWith('/') ? `${path}index.html` : `${path}.html`,
    /\/(?:index|default)\.\w+$/i.test(path) ? folderOf(path) : path.replace(/\.html?$/, ''),
    // The end of the sentence that it was copied from.
    path.replace(/[.,;:!)]+$/, ''),
    lower,
  ];
  return new Set([...paths.map((near) => withPairs(near, pairs)), withPairs(path, pairs.toSorted()), path]);
}

/** Explains a URL that a crawl did not see, by the rules that judge an address alone. */
export function explainUnseen(
  crawl: Crawl,
  key: string,
  find: (key: string) => Fate | undefined,
): Partial<Explanation> {
  const { facts } = crawl;
  const admission = new Admission(facts);
  const [reason = null, evidence = null] = admission.refusal(key) ?? admission.unlisted(key) ?? [];
  const cut =
    reason || admission.isAllowed(key) ? undefined : compilePatterns([...crawl.fates.trapExamples().keys()])(key);
  const url = { site: facts.site, key, evidence, target: null };
  const unruled =
    cut === undefined
      ? 'No rule would have kept it from being requested.'
      : `It fits ${cut}, a pattern that was cut as a trap, so it may lie beyond the cut.`;
  const rule = reason ? `Had it been found, it would have been left out: ${reason}.` : unruled;
  return {
    reason,
    evidence,
    sentence: `No page, feed or sitemap that was read leads to it. ${rule}`,
    similar: [...nearKeys(key)].flatMap((near) => find(near) ?? []).map((fate) => stopAt(crawl, fate)),
    advice: adviceFor(reason ?? 'unseen', url),
  };
}
