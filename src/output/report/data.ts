import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import type { Facts } from '../../model.js';
import { normalizeEscapes } from '../../rules/escapes.js';
import type { Rule } from '../../rules/patterns.js';
import { parseRobots } from '../../rules/robots.js';
import { MARK } from '../../store/outline.js';
import { leewayOf } from '../kinds/leeway.js';
import { sectionName } from '../kinds/pattern.js';
import { ADVICE } from './advice.js';
import { LONGEST_TEXT, type View } from './view.js';
import { shellWord } from './wording.js';

/** What the report's script works from. Packed, so that it is small, and so that no text of a site is ever parsed as markup. */

const ROWS_A_BLOCK = 5_000;
/** With room for a whole block, another thread packs it while this one reads the next. */
const PACKING = { level: 1, chunkSize: 1 << 19 };

const block = async (json: string): Promise<string> =>
  `<script type="text/plain" class="data">${(await promisify(deflateRaw)(json, PACKING)).toString('base64')}</script>\n`;

/** The rules that judge an address alone, with their patterns spelt as keys are. */
function addressRules({ robots, patterns }: Facts): Record<string, Rule[]> {
  const spelt = (rule: Rule): Rule => ({ ...rule, pattern: normalizeEscapes(rule.pattern).replace(/\$(?!$)/g, '%24') });
  const own = (list: string[] = []): Rule[] =>
    list.map((pattern) => spelt({ pattern, allows: false, evidence: pattern }));
  const { exclude, include, unlisted } = patterns;
  return {
    robots: parseRobots(robots).rules.map(spelt),
    exclude: own(exclude),
    include: own(include),
    unlisted: own(unlisted),
  };
}

/** The first block has what is said of the whole site, and each further one some rows of the table of URLs. */
export async function* dataBlocks({
  site,
  kinds,
  broken,
  rows,
  outline,
  fates,
  flags,
  tally,
  facts,
  failing,
  isPublished,
}: View): AsyncGenerator<string> {
  let packing = block(
    JSON.stringify({
      id: Date.now(),
      site,
      listed: tally.listed,
      isPublished,
      leeway: leewayOf(outline, isPublished, tally.changes !== null),
      rules: addressRules(facts),
      flags: flags.map(shellWord).join(' '),
      marks: MARK,
      advice: ADVICE,
      patterns: kinds.kinds.map(({ pattern }) => pattern),
      sectionNames: kinds.kinds.map(({ name }) => sectionName(name)),
      cells: kinds.cells,
      carriers: [...broken, ...failing].map(({ fate, carriers }) => [fate.key, carriers]),
    }),
  );
  // Storage gives rows much faster in the order of their ids, so each comes with its place in the table.
  const places = new Int32Array(outline.size);
  for (const [place, id] of rows.entries()) places[id] = place;
  const sorted = Int32Array.from(rows).sort();
  for (let at = 0; at < sorted.length; at += ROWS_A_BLOCK) {
    const ids = [...sorted.subarray(at, at + ROWS_A_BLOCK)];
    const columns = [
      (id: number) => places[id],
      (id: number) => outline.verdictOf(id),
      (id: number) => outline.marks[id],
      kinds.rankOf,
    ];
    const json = `[${fates.asJson(ids, LONGEST_TEXT + 1)},${JSON.stringify(columns.map((column) => ids.map<unknown>(column)))}]`;
    yield await packing;
    packing = block(json);
  }
  yield await packing;
}
