import type { KindReason, UrlKind } from '../../summary.js';
import { count, plural } from '../../wording.js';
import { html, type Markup, type Part } from './markup.js';
import { address, aside, card, clip, commandLine, percent, showing, table, toneOf, type View } from './view.js';
import { alsoSelectsText, isGuess, meaningOf, readable, relationOf, shellWord, sizeOfKind } from './wording.js';

/** The report's main view: the site as its kinds of URL, with boxes to tick. */

/** Kinds of a single URL are folded away, but for these few. */
const KINDS_OPEN = { least: 5, most: 12 };

export const kindName = ({ name }: UrlKind): Markup => html`<span class="url kind">${clip(readable(name))}</span>`;

function evidenceOf({ site }: View, group: KindReason): Part {
  const { reason, evidence, target } = group;
  const place = target && html`${relationOf(group)} ${address(site, target)}`;
  // A trap's evidence may be no more than the name of its kind.
  const said = evidence && !(reason === 'trap' && evidence.startsWith('/')) ? clip(evidence) : '';
  return aside(said || place ? [said, said && place && '; ', place] : meaningOf(reason));
}

function verdicts(view: View, kind: UrlKind, rank: number): Part {
  const chip = (fate: UrlKind['verdict'], urls: number): Part =>
    urls > 0 && [
      showing(
        html`<span class="badge ${toneOf(fate)}">${count(urls)} ${fate !== 'listed' && fate !== 'waiting' && 'left out: '}${fate}</span>`,
        fate,
        rank,
      ),
      ' ',
    ];
  const [main] = kind.reasons;
  return [
    chip('listed', kind.listed),
    kind.reasons.map(({ reason, urls }) => chip(reason, urls)),
    chip('waiting', kind.waiting),
    main && evidenceOf(view, main),
  ];
}

function ticks(kind: UrlKind, rank: number): Part {
  const tick = (option: string, label: string, isOffered: boolean): Part =>
    isOffered &&
    html`<label class="tick"><input type="checkbox" autocomplete="off" name="${option}" value="${rank}" aria-label="${label} ${kind.name}"> ${label}</label>`;
  const also = alsoSelectsText(kind);
  return [
    html`<div class="ticks">${tick('unlisted', "Don't list", kind.listed + kind.waiting > 0)}${tick('exclude', "Don't fetch", kind.requested + kind.waiting > 0)}${tick(
      'allow',
      'List anyway',
      kind.reasons.some(({ reason }) => isGuess(reason)),
    )}${tick('section', 'Own section', kind.listed > 1)}</div>`,
    html`<code class="command">${shellWord(kind.pattern)}</code>`,
    also && html`<span class="aside${kind.alsoSelects.listed > 0 && ' caution'}">${clip(also)}</span>`,
  ];
}

const copyable = (id: string, name: string): Markup =>
  html`<div class="copyable"><span>${name}</span><code class="command" id="${id}"></code><button type="button" data-copy aria-label="Copy: ${name}">Copy</button></div>`;

export function kindsCard(view: View): Markup {
  const { kinds, smaller, hosts } = view.kinds;
  const largest = kinds.reduce((most, kind) => Math.max(most, sizeOfKind(kind)), 0);
  const rows = kinds.map((kind, rank) => [
    [
      showing(kindName(kind), '', rank),
      html`<span class="track"><i class="good" style="width:${percent(kind.listed, largest)}"></i><i class="plain" style="width:${percent(sizeOfKind(kind) - kind.listed, largest)}"></i></span>`,
      kind.titles.length > 0 &&
        html`<span class="aside titles">${kind.titles.map((title, i) => html`${i > 0 && ' · '}<bdi>${clip(title)}</bdi>`)}</span>`,
    ],
    verdicts(view, kind, rank),
    ticks(kind, rank),
  ]);
  const several = kinds.filter((kind) => sizeOfKind(kind) > 1).length;
  const total = kinds.length + smaller.kinds;
  return card(
    'kinds',
    html`Kinds of URL <span class="total">${count(total)}</span>`,
    html`The largest first. <span class="scripted">Tick what is to change, and copy the options.</span>`,
    [
      table(
        ['Kind, and some titles', 'Verdict and evidence', 'Pattern'],
        rows,
        'kinds',
        Math.max(KINDS_OPEN.least, Math.min(KINDS_OPEN.most, several)),
      ),
      smaller.kinds > 0 &&
        html`<p class="note">${showing(plural(smaller.kinds, 'smaller kind'), '', -1)}: ${count(smaller.listed)} listed, ${count(smaller.leftOut)} left out.</p>`,
      hosts.length > 0 &&
        html`<p class="note">Links to other hosts: ${hosts.map(({ host, urls }) => `${host} (${count(urls)})`).join(', ')}. If one is another name for this site, give it with <code>--alias</code>.</p>`,
      html`<noscript><p class="note">To try a pattern: ${commandLine(view, 'kinds', view.site.publicBase, '--unlisted', 'PATTERN')}</p></noscript>
<div id="choice" hidden><p><b id="result" role="status"></b> <span id="force" class="caution"></span> <span id="caveat" class="such"></span> <button type="button" id="untick">Clear</button></p>
${copyable('options', 'Options')}${copyable('config', 'In a config')}${copyable('trial', 'Try it')}</div>`,
    ],
  );
}
