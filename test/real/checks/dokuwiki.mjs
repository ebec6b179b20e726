import { assertNone } from '../../bench/harness/published.mjs';
import { night } from '../night.mjs';
import { dokuwiki } from '../sites/dokuwiki.mjs';
import { snapshot } from '../snapshot.mjs';

// What merely reading a page makes DokuWiki write. An edit form leaves a file in locks/, which does count.
const BY_READING = /^(cache|index|log|tmp)\/|^meta\/(.*\.meta|_htcookiesalt2?)$/;
const ACTION = /[?&]do=(edit|login|logout|register|resendpwd|revert|save|draftdel|subscribe|admin)\b/;

/** The id of the page that `url` shows, unless it is some other view. */
function idOf(url) {
  const { pathname, searchParams } = new URL(url);
  const plain = ['/', '/doku.php'].includes(pathname) && [...searchParams.keys()].every((name) => name === 'id');
  return plain ? (searchParams.get('id') ?? 'start') : undefined;
}

async function check() {
  const wiki = await dokuwiki();
  const assertUnchanged = snapshot(wiki.data, (name) => !BY_READING.test(name));
  const figures = await night(wiki, ({ urls, requests }) => {
    const listed = urls.map(idOf);
    assertNone(
      wiki.ids.filter((id) => !listed.includes(id)),
      'pages missing',
    );
    assertNone(
      urls.filter((_, i) => !wiki.ids.includes(listed[i]) || listed.indexOf(listed[i]) < i),
      'listed addresses that are no page, or a page again',
    );
    assertNone(
      requests.filter(({ method, path }) => method === 'POST' || ACTION.test(path)).map(({ path }) => path),
      'actions requested',
    );
    assertUnchanged();
  });
  return `${figures}; the wiki has ${wiki.ids.length} pages`;
}

export const cases = { 'open to editing': check };
