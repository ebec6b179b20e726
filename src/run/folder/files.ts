import { readdirSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { CrawlmapError, systemReason } from '../../errors.js';
import { keyOf, pathOf } from '../../rules/url.js';

/** A folder's entries by name. A file is its path on disk. */
type Tree = Map<string, Tree | string>;

/** How an address leads to a file: by the file's name, without its `.html`, or by the name of its folder. */
export type Form = 'name' | 'bare' | 'folder';

const INDEXES = ['index.html', 'index.htm'];

export const isHtml = (file: string): boolean => /\.[sx]?html?$/i.test(file);

/**
 * The files of a built site, and the addresses at which a static host serves them. They are listed once, and an
 * address is only ever looked up in that list, so none can lead to a hidden file or out of the folder.
 */
export class SiteFiles {
  /** Without symbolic links. */
  readonly root: string;
  readonly pages: string[] = [];
  /** The symbolic links that lead out of the folder, to a hidden file or to nothing. */
  readonly deadLinks: string[] = [];
  readonly #tree: Tree = new Map();

  constructor(path: string) {
    const links: [parent: Tree, name: string, path: string][] = [];
    const scan = (folder: string, tree: Tree): void => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const { name } = entry;
        if (name.startsWith('.')) continue;
        const inner = join(folder, name);
        if (entry.isSymbolicLink()) links.push([tree, name, inner]);
        else if (entry.isDirectory()) scan(inner, tree.set(name, new Map()).get(name) as Tree);
        else if (entry.isFile()) tree.set(name, inner);
        if (entry.isFile() && isHtml(name)) this.pages.push(inner);
      }
    };
    try {
      this.root = realpathSync(path);
      scan(this.root, this.#tree);
    } catch (error) {
      const { path: culprit = path, code } = error as NodeJS.ErrnoException;
      const message = `Cannot read the folder ${culprit}: ${systemReason(error)}. Give the folder that the site was built into.`;
      throw new CrawlmapError(code === 'ENOTDIR' ? 'usage' : 'failed', message, { cause: error });
    }
    this.pages.sort();
    for (const [parent, name, link] of links) {
      const target = this.#targetOf(link);
      if (target) parent.set(name, target);
      else this.deadLinks.push(link);
    }
  }

  #targetOf(link: string): Tree | string | undefined {
    try {
      return this.#entryAt(relative(this.root, realpathSync(link)).split(sep));
    } catch {
      return undefined;
    }
  }

  #entryAt(names: string[]): Tree | string | undefined {
    let entry: Tree | string | undefined = this.#tree;
    for (const name of names) if (name !== '') entry = entry instanceof Map ? entry.get(name) : undefined;
    return entry;
  }

  /** The file that a key leads to, where the files are served from `folder`. A folder's key may be `unslashed`. */
  find(key: string, folder: string): { file: string; form: Form } | 'unslashed' | undefined {
    const path = pathOf(key);
    if (!path.startsWith(folder)) return `${path}/` === folder ? 'unslashed' : undefined;
    let names: string[];
    try {
      names = decodeURIComponent(path.slice(folder.length)).split('/');
    } catch {
      return undefined;
    }
    const last = names.pop() as string;
    const parent = this.#entryAt(names);
    if (!(parent instanceof Map)) return undefined;
    for (const name of last === '' ? INDEXES : [last, `${last}.html`]) {
      const file = parent.get(name);
      if (typeof file === 'string') return { file, form: last === '' ? 'folder' : name === last ? 'name' : 'bare' };
    }
    const inner = parent.get(last);
    return inner instanceof Map && INDEXES.some((name) => inner.has(name)) ? 'unslashed' : undefined;
  }

  /** The keys that lead to a file, the usual one first. */
  keysOf(file: string, folder: string): { key: string; form: Form }[] {
    return keysOfPath(relative(this.root, file), folder).flatMap((key) => {
      const found = this.find(key, folder);
      return typeof found === 'object' && found.file === file ? { key, form: found.form } : [];
    });
  }
}

/** The keys that may lead to a path within the folder, the usual one first. */
export function keysOfPath(path: string, folder: string): string[] {
  const escaped = path.replaceAll(sep, '/').replace(/[%?#\\\s]/g, encodeURIComponent);
  const key = keyOf(new URL(`http://folder${folder}${escaped}`));
  const index = /(?<=\/)index\.html?$/;
  return index.test(key) ? [key.replace(index, ''), key] : [...new Set([key, key.replace(/\.html$/, '')])];
}
