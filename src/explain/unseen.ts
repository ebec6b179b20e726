import { Admission } from '../judge/admission.js';
import { adviceFor, nearKeys } from '../output/report/advice.js';
import { compilePatterns } from '../rules/robots.js';
import type { Fate } from '../store/fates.js';
import type { Crawl } from './crawls.js';
import type { Explanation } from './explanation.js';
import { stopAt } from './seen.js';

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
  const similar = nearKeys(key).flatMap((near) => find(near) ?? []);
  const twin = similar.find((fate) => fate.reason === null)?.key ?? null;
  const url = { site: facts.site, key, evidence, target: reason ? null : twin };
  const unruled =
    cut === undefined
      ? 'No rule would have kept it from being requested.'
      : `It fits ${cut}, which is a trap, so it may lie beyond where the crawl stopped.`;
  const rule = reason ? `Had it been found, it would have been left out: ${reason}.` : unruled;
  return {
    reason,
    evidence,
    sentence: `No page, feed or sitemap that was read leads to it. ${rule}`,
    similar: similar.map((fate) => stopAt(crawl, fate)),
    advice: adviceFor(reason ?? (twin ? 'misspelt' : 'unseen'), url),
  };
}
