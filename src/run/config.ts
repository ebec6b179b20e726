import { dirname, resolve } from 'node:path';
import { check, keyPath } from '../config/check.js';
import type { Timetable } from '../config/cron.js';
import { configSchema } from '../config/file-schema.js';
import { readJsonFile } from '../config/json-file.js';
import { featuresOf, needPackages } from '../config/optional.js';
import { isFolderPath, placeAddress, refuseBareFolder } from '../config/place.js';
import { type CrawlSettings, crawlSchema, type Options, placeSchema } from '../config/schema.js';
import { expand, MALFORMED, SECRET_OPTIONS, VARIABLE } from '../config/variables.js';
import { CrawlmapError } from '../errors.js';
import { withoutLogin } from '../rules/login.js';
import { folderUrl, siteName } from '../rules/scope.js';
import { parseAddress } from '../rules/url.js';

/** One site of a config file. */
export interface ConfigSite {
  /** Its name in storage. */
  name: string;
  /** The start URL without credentials, or the folder. */
  url: string;
  /** With `defaults` merged in and absolute paths. Variables are not filled in. */
  settings: CrawlSettings;
  timetable: Timetable | undefined;
  /** Where the file gives one of the site's options: `sites[2].out` or `defaults.out`. */
  where(key: PropertyKey): string;
}

/** A site that is ready to be crawled. */
export interface ReadySite extends ConfigSite {
  options: Options;
}

const PROBLEMS_SHOWN = 20;
const STAND_IN = 'crawlmap0variable';
const MAY_HOLD_VARIABLES = new Set<string>(['url', ...SECRET_OPTIONS]);

function refuse(problem: string): never {
  throw new CrawlmapError('usage', problem);
}

/** Does `work` for every item, and then refuses the file for all that was wrong. */
function forAll<Item, Result>(file: string, items: Item[], work: (item: Item, i: number) => Result): Result[] {
  const problems = new Set<string>();
  const results = items.flatMap((item, i) => {
    try {
      return [work(item, i)];
    } catch (error) {
      if (!(error instanceof CrawlmapError)) throw error;
      for (const line of error.message.split('\n')) problems.add(`${file}: ${line}`);
      return [];
    }
  });
  if (problems.size === 0) return results;
  const more = problems.size > PROBLEMS_SHOWN ? [`… and ${problems.size - PROBLEMS_SHOWN} more`] : [];
  return refuse([...[...problems].slice(0, PROBLEMS_SHOWN), ...more].join('\n'));
}

function addressOf(text: string, key: string): Pick<ConfigSite, 'name' | 'url'> {
  const url = parseAddress(expand(text, () => STAND_IN, true))?.url;
  const hasCredentials = Boolean(url?.username || url?.password);
  if (url) url.username = url.password = '';
  if (url ? url.href.includes(STAND_IN) : VARIABLE.test(text))
    refuse(`${key} must be a web address, with variables only in its user:password@`);
  if (!url) refuse(`${key} is not a web address. Give the site's homepage, such as https://example.com/`);
  return { name: siteName(url), url: hasCredentials ? url.href : text };
}

function pathOf(text: string, key: string, base: string): string {
  // JSON reads "C:\temp\new" without complaint, as a tab and a line break.
  if (/\p{Cc}/u.test(text)) refuse(`${key} holds a control character. Double each backslash, or use /`);
  if (/^~(?:\/|$)/.test(text)) refuse(`${key} begins with ~, which only a shell knows. Give the whole path`);
  try {
    return placeAddress(text, base);
  } catch (error) {
    return refuse(`${key}: ${(error as Error).message}`);
  }
}

/** A folder is stored as the site that it stands for. */
function folderSite(
  settings: CrawlSettings,
  where: ConfigSite['where'],
  base: string,
): Pick<ConfigSite, 'name' | 'url'> {
  if (VARIABLE.test(settings.url)) refuse(`${where('url')} is a folder, and cannot hold a variable`);
  if (settings.publicUrl === undefined)
    refuse(`${where('url')} is a folder, so the site needs a publicUrl: the address at which it is served`);
  settings.url = pathOf(settings.url, where('url'), base);
  settings.out ??= settings.url;
  return { name: siteName(new URL(folderUrl(new URL(settings.publicUrl)))), url: settings.url };
}

function siteOf(given: CrawlSettings & Partial<Timetable>, where: ConfigSite['where'], base: string): ConfigSite {
  const { schedule, timezone, ...settings } = given;
  for (const [key, value] of Object.entries(settings)) {
    // Its shell reads the variables, so no value is ever spliced into a command.
    if (key === 'afterPublish') continue;
    if (MALFORMED.test(String(value))) refuse(`${where(key)} holds a \${ that does not begin a plain \${NAME}`);
    if (!MAY_HOLD_VARIABLES.has(key) && VARIABLE.test(String(value)))
      refuse(`${where(key)} cannot hold a variable; only url, ${SECRET_OPTIONS.join(', ')} can`);
  }
  settings.storage ??= placeSchema.parse({}).storage;
  for (const key of ['out', 'storage', 'browser'] as const) {
    const path = settings[key];
    // A bare name of a program is looked for on PATH.
    if (path !== undefined && (key !== 'browser' || /[/\\]/.test(path))) settings[key] = pathOf(path, where(key), base);
  }
  const timetable = schedule === undefined ? undefined : { schedule, timezone };
  refuseBareFolder(settings.url, base);
  const address = isFolderPath(settings.url)
    ? folderSite(settings, where, base)
    : addressOf(settings.url, where('url'));
  return { ...address, settings, timetable, where };
}

/** Reads and checks a config file. It needs none of the file's variables. */
export function readConfig(file: string): ConfigSite[] {
  const [config] = forAll(file, [readJsonFile(file)], (json) =>
    check(configSchema, json, (path) => keyPath(path) || 'the config'),
  );
  const base = dirname(resolve(file));
  const [names, outs] = [new Map<string, number>(), new Map<string, number>()];
  return forAll(file, config?.sites ?? [], (own, i) => {
    const where = (key: PropertyKey): string => keyPath(key in own ? ['sites', i, key] : ['defaults', key]);
    const site = siteOf({ ...config?.defaults, ...own }, where, base);
    const { out = `${site.settings.storage}/${site.name}/public` } = site.settings;
    if (names.has(site.name))
      refuse(`${where('url')} is the same site as sites[${names.get(site.name)}].url (${site.name}). Name it once`);
    if (outs.has(out))
      refuse(`${where('out')} is ${out} for both sites[${outs.get(out)}] and sites[${i}]. Give each its own out`);
    names.set(site.name, i);
    outs.set(out, i);
    return site;
  });
}

function optionsOf({ settings, where }: ConfigSite, env: NodeJS.ProcessEnv): Options {
  const filled: Record<string, unknown> = { ...settings };
  for (const key of ['url', ...SECRET_OPTIONS] as const) {
    // A CI service gives a secret that is missing as an empty variable, and one read from a file may end its line.
    const lookUp = (name: string): string =>
      (Object.hasOwn(env, name) && env[name]?.replace(/[\r\n]+$/, '')) ||
      refuse(`${where(key)} needs the environment variable ${name}, which is not set or is empty`);
    const fill = (text: string): string => expand(text, lookUp, key !== 'header');
    const value = settings[key];
    if (value !== undefined) filled[key] = Array.isArray(value) ? value.map(fill) : fill(value);
  }
  return check(crawlSchema, filled, ([key = '']) => `${where(key)}, with its variables filled in,`);
}

/** Reads a config file, with its secrets taken from the environment. `sites` may be some of the file's. */
export function loadConfig(file: string, env = process.env, sites = readConfig(file)): ReadySite[] {
  const ready = forAll(file, sites, (site) => ({ ...site, options: optionsOf(site, env) }));
  needPackages(...ready.flatMap(({ options }) => featuresOf(options)));
  return ready;
}

/** A site's proxy, for a command that needs none of its other secrets. */
export const proxyOf = (site: ConfigSite): string | undefined =>
  optionsOf({ ...site, settings: { url: site.url, proxy: site.settings.proxy } }, process.env).proxy;

/** What the command line says for one run of a config. */
export interface Overrides {
  only: string[];
  force: boolean;
  dryRun: boolean;
}

/** The sites that `only` names by their start URL, their folder or their public address, or else all, with the other two options set. */
export function chooseSites(file: string, sites: ConfigSite[], { only, ...flags }: Overrides): ConfigSite[] {
  const nameAt = (text: string | undefined, end = ''): string | undefined => {
    const url = text === undefined ? undefined : parseAddress(text.trim() + end)?.url;
    return url && siteName(url);
  };
  const named = only.map((text) => {
    const site = [nameAt(text, '/'), nameAt(text)]
      .flatMap((name) =>
        name ? sites.filter((one) => one.name === name || nameAt(one.settings.publicUrl, '/') === name) : [],
      )
      .concat(sites.filter(({ url }) => [resolve(text), resolve(dirname(file), text)].includes(url)))
      .at(0);
    const some = sites.slice(0, 10).map(({ url }) => url);
    return (
      site ??
      refuse(
        `--only ${withoutLogin(text)} is not a site of ${file}, which has ${some.join(', ')}${sites.length > some.length ? ' and more' : ''}.`,
      )
    );
  });
  const given = Object.fromEntries(Object.entries(flags).filter(([, isOn]) => isOn));
  return sites
    .filter((site) => named.length === 0 || named.includes(site))
    .map((site) => ({ ...site, settings: { ...site.settings, ...given } }));
}
