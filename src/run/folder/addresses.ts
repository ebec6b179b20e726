import { basename, dirname } from 'node:path';
import { Resolver } from '../../extract/links.js';
import type { Site } from '../../model.js';
import { isHttp, keyOf } from '../../rules/url.js';
import { type Form, isHtml, type SiteFiles } from './files.js';
import { type References, referencesIn } from './references.js';

/** One file has several addresses. These functions learn from some of the pages which the site itself uses. */

const SAMPLED_PAGES = 24;

/** What a host shows for a missing page, and the tokens that prove to a search engine who owns the site. */
const NO_PAGE = /^(?:404|google[\da-f]{16}|yandex_[\da-f]{16}|baidu_verify_[\w-]+)\.html?$/;

/** The homepage, and pages from all over the folder. */
function sampleOf(files: SiteFiles): string[] {
  const step = Math.ceil(files.pages.length / SAMPLED_PAGES);
  return files.pages.filter((file, i) => i % step === 0 || /^.index\.html?$/.test(file.slice(files.root.length)));
}

/** The keys of some addresses in the page at `key`. */
export function resolved(resolver: Resolver, key: string, { base }: References, addresses: string[]): string[] {
  const own = resolver.baseAt(key);
  const from = base === undefined ? own : resolver.baseAt(resolver.resolve(base, own) ?? key);
  return addresses.flatMap((address) => resolver.resolve(address, from) ?? []);
}

/** A key for each HTML file, in the form in which the site links such files, so that few are read under two. */
export function pageKeys(files: SiteFiles, site: Site): string[] {
  const resolver = new Resolver(site);
  const linked = new Set<string>();
  for (const file of sampleOf(files)) {
    const references = referencesIn(file, 'all');
    const addresses = references.links.concat(references.canonical ?? []);
    const [own] = files.keysOf(file, site.folder);
    for (const key of own ? resolved(resolver, own.key, references, addresses) : []) linked.add(key);
  }
  const votes = new Map<string, number>();
  const ballot = (file: string, form: Form): string => `${basename(file).startsWith('index.')} ${form}`;
  for (const key of linked) {
    const found = files.find(key, site.folder);
    if (typeof found !== 'object' || !isHtml(found.file)) continue;
    const name = ballot(found.file, found.form);
    votes.set(name, (votes.get(name) ?? 0) + 1);
  }

  const all = new Set(files.pages);
  // Some generators write the error page as 404/index.html too.
  const isPage = (file: string): boolean =>
    !NO_PAGE.test(basename(file)) && !(basename(dirname(file)) === '404' && all.has(`${dirname(file)}.html`));
  return files.pages.filter(isPage).flatMap((file) => {
    const rank = ({ key, form }: { key: string; form: Form }): number =>
      key === site.folder || linked.has(key) ? linked.size + 1 : (votes.get(ballot(file, form)) ?? 0);
    return files.keysOf(file, site.folder).sort((one, other) => rank(other) - rank(one))[0]?.key ?? [];
  });
}

/** The address of the folder, if most of the pages that name their own agree on it. */
export function agreedAddress(files: SiteFiles): string | undefined {
  const bases = sampleOf(files).flatMap((file) => {
    const url = URL.parse(referencesIn(file, 'all').canonical ?? '');
    if (!url || !isHttp(url)) return [];
    const path = keyOf(url);
    const own = files.keysOf(file, '/').find(({ key }) => path.endsWith(key));
    return own ? `${url.origin}${path.slice(0, -own.key.length)}/` : [];
  });
  return bases.find((base) => bases.filter((other) => other === base).length * 2 > bases.length);
}
