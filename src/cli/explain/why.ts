import type { Explanation, Stop } from '../../explain/explanation.js';
import type { Reason } from '../../model.js';
import { LASTMOD_SOURCES, minute, OUTCOMES } from '../../output/report/wording.js';
import { count, plural } from '../../wording.js';
import { kindLine, section } from '../sections.js';

/** A way through a long archive has thousands of steps. Its two ends say enough. */
const ENDS_OF_WAY = 8;

const TARGET_LABELS: Partial<Record<Reason, string>> = {
  redirect: 'Leads to',
  canonical: 'Canonical',
  duplicate: 'Same as',
  view: 'View of',
  'session id': 'Without it',
};

const withFate = ({ url, reason }: Stop): string => `${url} (${reason ?? 'listed'})`;

function verdict({ seen, listed, reason, crawl }: Explanation): string {
  if (!seen) return 'Not listed: crawlmap has never seen this URL.';
  if (listed) return crawl && crawl.outcome !== 'published' ? 'Would be listed.' : 'Listed.';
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
  return listed && checkedAt && shard ? 'none: the site gave no date to trust, and no edit has been found since' : null;
}

function setAsideLines({ setAside }: Explanation): string[] {
  if (!setAside) return [];
  const lines = setAside.changes.map(({ text, reason }) => `${text ? `"${text}"` : 'a change'}: ${reason}`);
  return [`found ${minute(setAside.at)}, and not counted as an edit:`, ...lines];
}

/** Nothing for a URL that is alone in its kind. */
function kindLines({ kind, reason, evidence }: Explanation): (string | null)[] {
  if (!kind || kind.listed + kind.leftOut < 2) return [];
  const alike = kind.reasons.find((group) => group.reason === reason);
  return [kindLine(kind), alike?.evidence && alike.evidence !== evidence ? `for the kind: ${alike.evidence}` : null];
}

export function whyText(explanation: Explanation): string {
  const { url, sentence, reason, status, checkedAt, crawl, edit } = explanation;
  const fields: [label: string, lines: (string | null)[]][] = [
    ['Evidence', [explanation.evidence]],
    [(reason && TARGET_LABELS[reason]) ?? 'Leads to', explanation.leadsTo.map(withFate)],
    ['Kind', kindLines(explanation)],
    ['Similar', explanation.similar.map(withFate)],
    ['Title', [explanation.title]],
    ['Answer', [checkedAt && status !== null ? `${status}, at ${minute(checkedAt)}` : null]],
    ['lastmod', [lastmodLine(explanation)]],
    ['Last edit', [edit && `found ${minute(edit.at)}${edit.text && `: "${edit.text}"`}`]],
    ['Set aside', setAsideLines(explanation)],
    ['Shard', [explanation.shard]],
    ['hreflang', explanation.alternates.map((alternate) => `${alternate.language}: ${withFate(alternate)}`)],
    ['Way here', wayLines(explanation)],
    ['Linked from', linkLines(explanation)],
    ['Note', explanation.notes],
    ['To change', [explanation.advice]],
    ['Crawl', [crawl && `${minute(crawl.endedAt)}, ${OUTCOMES[crawl.outcome]}`]],
  ];
  const lines = fields.flatMap(([label, values]) =>
    section(
      label,
      values.filter((value): value is string => Boolean(value)),
    ),
  );
  return [url, `${verdict(explanation)} ${sentence}`.replaceAll('\n', ' '), '', ...lines].join('\n');
}
