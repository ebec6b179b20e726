import type { LiveCheck } from '../../explain/check.js';
import { count, plural } from '../../wording.js';

const MOST_NAMED = 10;

function fileLines({ files, out }: LiveCheck): string[] {
  const faulty = files.filter(({ problem }) => problem !== null);
  if (faulty.length === 0) return [`The site serves the ${plural(files.length, 'file')} as published.`];
  return [
    'The site does not serve what was published:',
    ...faulty.slice(0, MOST_NAMED).map(({ url, problem }) => `  ${url}: ${problem}`),
    ...(faulty.length > MOST_NAMED ? [`  … and ${count(faulty.length - MOST_NAMED)} more`] : []),
    `The files are in ${out}. Deploy them, or crawl with --out set to the web root. If they are served from another folder, give it with --sitemap-url.`,
  ];
}

function robotsLines({ robots: { url, missing, problem } }: LiveCheck): string[] {
  return [
    ...(problem ? [`${url} stands in the way: ${problem}.`] : []),
    ...(missing.length > 0 ? [`Add to ${url}:`, ...missing] : [`${url} names the sitemap.`]),
  ];
}

export const checkText = (result: LiveCheck): string =>
  [`${result.site} is ${result.ok ? 'live' : 'not live yet'}.`, ...fileLines(result), ...robotsLines(result)].join(
    '\n',
  );
