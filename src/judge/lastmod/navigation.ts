import { isLink, listBlocks } from '../../rules/blocks.js';
import { lineName } from '../../rules/lines.js';
import { isOnHost } from '../../rules/scope.js';
import { Table } from '../../rules/table.js';
import type { Known } from '../context.js';
import { DATES, LIST } from '../thresholds.js';
import { ALTERED, type Change, type Revision } from './changes.js';

const DAY_IN_QUERY = /=(20\d\d)(-?)(\d\d)\2(\d\d)(?!\d)/;

/** Gives a test of whether a page's edits are only a calendar moving on a day, or a "Next" link or a trail leading elsewhere. */
export function navigationTest({ pages, urls, startedAt }: Known): (revision: Revision, edits: Change[]) => boolean {
  let counts: Table | undefined;
  function isCommon({ line }: Change): boolean {
    if (!counts) {
      counts = new Table();
      for (const { content } of pages.each('listed'))
        for (const name of new Set(content ? listBlocks(content).filter(isLink).map(lineName) : [])) counts.add(name);
    }
    return counts.get(lineName(line)) >= LIST.recurs;
  }
  function isNearDay(id: number | undefined): boolean {
    const [, year, , month, day] = (id && DAY_IN_QUERY.exec(urls.keyOf(id))) || [];
    return Math.abs(Date.UTC(Number(year), Number(month) - 1, Number(day)) - startedAt) < DATES.nearMs;
  }
  // "Download" that leads to a new file has news.
  const isFile = (id: number): boolean =>
    !isOnHost(urls.keyOf(id)) || pages.get(id)?.reason === 'asset' || pages.get(id)?.content?.kind === 'document';
  return ({ page, previous }, edits) => {
    if (edits.length === 0 || edits.some(({ way, role }) => way !== ALTERED || role === 'price')) return false;
    const [links, old, known] = [page.content.links, previous.content.links, new Set(previous.content.links)];
    const first = links.findIndex((id, i) => id !== old[i]);
    if (isNearDay(links[first]) && isNearDay(old[first])) return true;
    const isRelinked = edits.every(({ role, line }) => role === 'link' && isLink(line)) && first >= 0;
    return isRelinked && !links.some((id) => !known.has(id) && isFile(id)) && edits.every(isCommon);
  };
}
