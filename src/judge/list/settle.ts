import type { Differs } from '../../model.js';
import { mix } from '../../rules/hash.js';
import { Ranking } from '../../store/ranking.js';
import type { Known } from '../context.js';
import type { EndlessKinds } from '../fetch/endless.js';
import type { Boilerplate } from '../site/boilerplate.js';
import { lettersIn, type Phrase, Shown } from '../site/shown.js';
import type { Survey } from '../site/survey.js';
import { Listing } from './listing.js';
import { ranker } from './order.js';
import { type Proof, type Proposal, prove } from './proof.js';
import { RULES } from './rules.js';

const MOST_CHARACTERS = 300;

function differsOf(phrases: Phrase[]): Differs {
  const texts = phrases.map(({ text, isPicture }) => (isPicture ? '[picture]' : text)).filter(Boolean);
  return {
    letters: lettersIn(phrases),
    group: phrases.reduce((hash, phrase) => mix(hash, phrase.isPicture ? 0 : phrase.hash), 0),
    text: [...new Set(texts)].join(' · ').slice(0, MOST_CHARACTERS).toWellFormed(),
  };
}

/** The site says that both are versions of one page for different languages or regions, as en-GB and en-US are. */
function areVersions({ address, content }: Shown, twin: Shown): boolean {
  const keys = content.declared.alternates?.map(([language, to]) => (language === 'x-default' ? '' : to)) ?? [];
  return keys.includes(address.key) && keys.includes(twin.address.key);
}

/** Whether a page was published as it is tonight, and not on the user's word. */
function isAsPublished({ before, facts, options, model, stamp }: Known, { id, address, hash }: Shown): boolean {
  const old = before?.fateOf(id)?.reason === null ? before.get(id)?.content : undefined;
  if (old?.stamp !== stamp || String(facts.model?.allow) !== String(options.allow)) return false;
  return new Shown(id, address.key, old, model).hash === hash;
}

/** The one way in which a page that was read is left out on a guess: a rule proposes it, and the proof accepts. */
function verdictOn(context: Known, page: Shown, listing: Listing, survey: Survey): (Proposal & Proof) | undefined {
  if (context.admission.isExempt(page.address.key)) return undefined;
  for (const rule of RULES) {
    for (const proposal of rule.propose(page, listing)) {
      const { twin } = proposal;
      const proof = twin && areVersions(page, twin) ? undefined : prove(page, proposal, listing);
      if (!proof) continue;
      // Each night samples other pages. While two pages stay as they are, so does their place in the list.
      if (!(isAsPublished(context, page) && (!twin || isAsPublished(context, twin)))) return { ...proposal, ...proof };
      survey.recombined.add(page.id);
    }
  }
  return undefined;
}

/** Lists each piece of content once: goes through the suspects, best address first, and holds each against those listed. */
export function settleList(context: Known, survey: Survey, boilerplate: Boilerplate, endless: EndlessKinds): void {
  const { pages, db } = context;
  if (survey.suspects.isEmpty()) return;
  const listing = new Listing(context, survey, boilerplate, endless);
  const rank = ranker(context, survey, boilerplate);
  const ranking = new Ranking(db);
  for (const id of survey.suspects) {
    const page = survey.shown(id) as Shown;
    survey.listed.delete(id);
    listing.meet(page);
    // A page that the user keeps off the list stands in for no other.
    ranking.add(id, page.address.key, survey.unlisted.has(id) ? -id : page.hash, ...rank(page));
  }
  for (const id of listing.readLabels()) ranking.favour(id);
  for (const [id, best] of ranking.copies()) survey.targets[id] = best;
  for (const id of survey.sample) if (survey.listed.has(id)) listing.show(survey.shown(id) as Shown);

  const leftOut: number[] = [];
  const judge = (id: number): (Proposal & Proof) | undefined => {
    const page = survey.shown(id) as Shown;
    const verdict = verdictOn(context, page, listing, survey);
    if (verdict) survey.targets[id] = verdict.twin?.id ?? 0;
    else if (!survey.unlisted.has(id)) listing.add(page);
    return verdict;
  };
  for (const id of ranking.inOrder()) if (judge(id)) leftOut.push(id);
  if (leftOut.length > 0) listing.readLinks();
  for (const id of leftOut) {
    const verdict = judge(id);
    if (!verdict || survey.unlisted.delete(id)) continue;
    const { reason, evidence, twin, differs } = verdict;
    const page = differs.length > 0 ? pages.get(id) : undefined;
    if (page) pages.put({ ...page, served: { ...page.served, differs: differsOf(differs) } });
    pages.judge(id, reason, evidence, twin?.id ?? null);
  }
}
