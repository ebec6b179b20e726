import { crawlName } from '../../explain/crawls.js';
import type { SiteKinds } from '../../explain/kinds.js';
import type { Trial } from '../../explain/trial.js';
import { FORCE_ONCE } from '../../output/kinds/leeway.js';
import { alsoSelectsText, readable, relationOf, shellWord } from '../../output/report/wording.js';
import type { UrlKind } from '../../summary.js';
import { count, plural } from '../../wording.js';
import { columns } from '../columns.js';
import { examples, section } from '../sections.js';

const KINDS_SHOWN = 25;
const UNREACHABLE_NAMED = 30;
const LONGEST_LINE = 110;

const clip = (text: string): string => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text);

function details(kind: UrlKind): string[] {
  const { titles, reasons, examples: urls, listed, leftOut, waiting } = kind;
  const isSingle = listed + leftOut + waiting === 1;
  const why = reasons.slice(0, 3).map((group) => {
    const { reason, urls: total, evidence, target } = group;
    const said = [evidence !== kind.name && evidence, target && `${relationOf(group)} ${target}`].filter(Boolean);
    const isNews = said.length > 0 || total < listed + leftOut + waiting;
    return isNews ? `${reason}: ${count(total)}${said.length > 0 ? ` (${said.join('; ')})` : ''}` : '';
  });
  const example =
    titles.length > 0 ? titles.map((title) => `"${title}"`).join(', ') : isSingle ? '' : readable(urls[0] ?? '');
  return [clip(example), ...why, waiting > 0 ? `waiting: ${count(waiting)}` : '', alsoSelectsText(kind)].filter(
    Boolean,
  );
}

function kindLines(kinds: UrlKind[]): string[] {
  const rows = kinds.map(({ listed, leftOut, verdict }) => [count(listed), count(leftOut), verdict, '|']);
  const [heading = '', ...lines] = columns([['Listed', 'Left out', 'Verdict', '|'], ...rows], [0, 1]).map((line) =>
    line.slice(0, -1),
  );
  const indent = ' '.repeat(heading.length + 2);
  return [
    `${heading}Pattern`,
    ...kinds.flatMap((kind, i) => [
      lines[i] + shellWord(kind.pattern),
      ...details(kind).map((text) => indent + text.replaceAll('\n', ' ')),
    ]),
  ];
}

function trialLines({
  listed,
  listedBefore,
  spared,
  added,
  removed,
  unreachable,
  undecided,
  isCapped,
  needsForce,
}: Trial): string[] {
  const fewer = spared > 0 ? `, with ${count(spared)} fewer fetched` : '';
  const orphans = `Nothing would lead to ${plural(unreachable.count, 'listed page')} any more. This storage keeps them as orphans, but new pages like them would not be found. --unlisted follows the links that --exclude does not.`;
  return [
    '',
    `With these options ${plural(listed, 'URL')} would be listed, in place of ${count(listedBefore)}${fewer}.`,
    ...(needsForce && listed > 0 ? [FORCE_ONCE] : []),
    ...section('Removed', examples(removed, String)),
    ...section('Added', examples(added, String)),
    ...section(
      'Unreachable',
      unreachable.count > 0 ? [orphans, ...examples(unreachable, String, UNREACHABLE_NAMED)] : [],
    ),
    ...section(
      'Undecided',
      undecided > 0 ? [`${plural(undecided, 'URL')} that only a crawl can judge; --dry-run does`] : [],
    ),
    ...section('Capped', isCapped ? ['--max-pages would end the crawl early; --dry-run tells where'] : []),
  ];
}

export function kindsText({ site, crawl, kinds, smaller, hosts, trial, notes }: SiteKinds, showsAll: boolean): string {
  const shown = showsAll ? kinds : kinds.slice(0, KINDS_SHOWN);
  const hidden = kinds.slice(shown.length);
  const rest = (name: 'listed' | 'leftOut'): string =>
    count(hidden.reduce((sum, kind) => sum + kind[name], smaller[name]));
  const more = hidden.length + smaller.kinds;
  return [
    `${site} has ${plural(kinds.length + smaller.kinds, 'kind')} of URL in ${crawlName(crawl)}.`,
    ...notes,
    '',
    ...kindLines(shown),
    ...(more > 0
      ? [
          `… and ${plural(more, 'smaller kind')}: ${rest('listed')} listed, ${rest('leftOut')} left out.${hidden.length > 0 ? ' --all shows more.' : ''}`,
        ]
      : []),
    ...(hosts.length > 0
      ? [
          `Other hosts: ${hosts.map(({ host, urls }) => `${host} (${count(urls)})`).join(', ')}. --alias takes one as the site's own.`,
        ]
      : []),
    ...(trial
      ? trialLines(trial)
      : ['', 'Add --unlisted, --exclude or --allow with a pattern to see what it would change.']),
  ].join('\n');
}
