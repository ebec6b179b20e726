import { relative } from 'node:path';
import type { Failing, Summary } from '../summary.js';
import { complain } from './terminal.js';

const TITLES = { broken: 'Broken link', lost: 'Lost page' };

const described = ({ url, reason, referrer }: Failing): string =>
  `${url} (${reason})${referrer ? `, linked from ${referrer}` : ''}`;

/** A workflow command of GitHub Actions, which its runner reads on stderr too. */
function annotation(failing: Failing): string {
  const { cause, file } = failing;
  const place = file === undefined ? '' : `file=${relative(process.env.GITHUB_WORKSPACE ?? '.', file)}`;
  const properties = [place.replace(/[%\r\n:,]/g, encodeURIComponent), `title=${TITLES[cause]}`].filter(Boolean);
  return `::error ${properties.join(',')}::${described(failing).replace(/[%\r\n]/g, encodeURIComponent)}`;
}

/** Names all that `--fail-on` has found, on stderr. */
export function showFailing({ failedOn }: Pick<Summary, 'failedOn'>): void {
  const isWorkflow = process.env.GITHUB_ACTIONS === 'true';
  for (const one of failedOn) complain(isWorkflow ? annotation(one) : `${TITLES[one.cause]}: ${described(one)}`);
}
