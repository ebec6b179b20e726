import { assertNone, assertSameUrls } from '../../bench/harness/published.mjs';
import { night } from '../night.mjs';
import { gitweb } from '../sites/gitweb.mjs';
import { snapshot } from '../snapshot.mjs';

// Feeds, archives and raw text are no pages.
const NO_PAGE = ['atom', 'rss', 'opml', 'project_index', 'snapshot', 'patch', 'patches', 'blob_plain'];

const queryOf = (url) => Object.fromEntries(new URLSearchParams(new URL(url).search.replaceAll(';', '&')));

async function check(options, judge) {
  const site = await gitweb(options);
  const assertUnchanged = snapshot(site.projects);
  return night(site, ({ urls }) => {
    judge(urls, site);
    assertUnchanged();
  });
}

function assertWhole(urls, { commits, tags, files }) {
  const listed = urls.map(queryOf);
  const content = [
    ...['summary', 'shortlog', 'log', 'tree'].map((a) => ({ a })),
    ...commits.flatMap((h) => ['commit', 'commitdiff'].map((a) => ({ a, h }))),
    ...tags.map((h) => ({ a: 'tag', h })),
    ...files.map((f) => ({ a: 'blob', f })),
  ];
  const isListed = (page) =>
    listed.some((query) => Object.entries(page).every(([name, value]) => query[name] === value));
  assertNone(
    content.filter((page) => !isListed(page)).map((page) => String(new URLSearchParams(page))),
    `of ${content.length} content pages missing`,
  );
  assertNone(
    urls.filter((_, i) => listed[i].o !== undefined || NO_PAGE.includes(listed[i].a)),
    'sort orders, feeds or downloads listed',
  );
}

export const cases = {
  'as shipped, nofollow': () => check({ followable: false }, (urls, site) => assertSameUrls(urls, [site.url])),
  'without nofollow': () => check({ followable: true }, assertWhole),
};
