import type { Explanation, Stop } from '../../explain/explanation.js';
import type { Reason } from '../../model.js';
import { LASTMOD_SOURCES, minute } from '../../output/report/wording.js';
import { count, plural } from '../../wording.js';

const LABEL_WIDTH = 12;
/** A way through a long archive has thousands of steps. Its two ends say enough. */
const ENDS_OF_WAY = 8;

const TARGET_LABELS: Partial<Record<Reason, string>> = {
  redirect: 'Leads to',
  canonical: 'Canonical',
  duplicate: 'Twin',
  'session id': 'Without it',
};

const withFate = ({ url, reason }: Stop): string => `${url} (${reason ?? 'listed'})`;

function verdict({ seen, listed, reason, crawl }: Explanation): string {
  if (!seen) return 'Not listed: crawlmap has never seen this URL.';
  if (listed) return crawl?.outcome === 'held' ? 'Would be listed.' : 'Listed.';
  return reason ? `Not listed: ${reason}.` : 'Not listed.';
}

function wayLines({ way, depth }: Explanation): string[] {
  if (way.length < 2) return depth === 0 ? ['it is the homepage'] : [];
  const steps = way.map(({ url, reason }, i) => {
    const isSpecial = i < way.length - 1 && reason !== null && reason !== 'asset';
    return `${i > 0 ? '→ ' : ''}${url}${isSpecial ? ` (${reason})` : ''}`;
  });
  const hidden = steps.length - 2 * ENDS_OF_WAY;
  if (hidden > 1) steps.splice(ENDS_OF_WAY, hidden, `… ${count(hidden)} more steps`);
  return depth === null ? steps : [`${plural(depth, 'click')} from the homepage`, ...steps];
}

function linkLines({ linkedFrom: { count: total, first, complete } }: Explanation): string[] {
  if (!complete) return [...first, 'Only a part of this large site was searched; --all-links searches all of it.'];
  return total > first.length ? [...first, `… and ${count(total - first.length)} more; --all-links names them`] : first;
}

function lastmodLine({ listed, checkedAt, lastmod, lastmodSource, shard }: Explanation): string | null {
  if (lastmod) return lastmodSource ? `${lastmod} (${LASTMOD_SOURCES[lastmodSource]})` : lastmod;
  return listed && checkedAt && shard
    ? 'none: the site gave no date to trust, and the page has not changed since'
    : null;
}

export function whyText(explanation: Explanation): string {
  const { url, sentence, reason, status, checkedAt, crawl } = explanation;
  const fields: [label: string, lines: (string | null)[]][] = [
    ['Evidence', [explanation.evidence]],
    [(reason && TARGET_LABELS[reason]) ?? 'Leads to', explanation.leadsTo.map(withFate)],
    ['Similar', explanation.similar.map(withFate)],
    ['Title', [explanation.title]],
    ['Answer', [checkedAt && status !== null ? `${status}, at ${minute(checkedAt)}` : null]],
    ['lastmod', [lastmodLine(explanation)]],
    ['Shard', [explanation.shard]],
    ['hreflang', explanation.alternates.map((alternate) => `${alternate.language}: ${withFate(alternate)}`)],
    ['Way here', wayLines(explanation)],
    ['Linked from', linkLines(explanation)],
    ['Note', explanation.notes],
    ['To change', [explanation.advice]],
    ['Crawl', [crawl && `${minute(crawl.endedAt)}, ${crawl.outcome === 'held' ? 'held back' : 'published'}`]],
  ];
  const lines = fields.flatMap(([label, values]) =>
    values.filter(Boolean).map((value, i) => (i === 0 ? label : '').padEnd(LABEL_WIDTH) + value),
  );
  // A line break in a site's text must not start a line that looks like ours.
  return [url, `${verdict(explanation)} ${sentence}`, '', ...lines]
    .map((line) => line.replaceAll('\n', ' '))
    .join('\n');
}
