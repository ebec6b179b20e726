import { type Resolver, withoutFragment } from '../extract/links.js';
import type { Context } from '../judge/context.js';
import type { Content } from '../model.js';
import { sameNumbers } from '../rules/blocks.js';
import { GUESSED } from '../rules/phrases.js';
import { folderOf } from '../rules/url.js';
import type { Queue } from './queue.js';

/** A menu with relative links works in a few folders. Beyond that, a script is shared and its guesses would multiply. */
const MOST_FOLDERS = 50;

interface Script {
  /** The folders of the pages that load it. Its links are relative to those, not to its own. */
  folders: Set<string>;
  resolved: number;
}

/** Follows the links in the site's own script files. */
export class Menus {
  readonly #context: Context;
  readonly #scripts = new Map<string, Script>();

  constructor(context: Context) {
    this.#context = context;
  }

  note(key: string, { declared }: Content): void {
    for (const file of declared.scripts ?? []) {
      const script = this.#scripts.get(file) ?? { folders: new Set(), resolved: 0 };
      this.#scripts.set(file, script);
      const base = declared.base ?? key;
      if (script.folders.size < MOST_FOLDERS && base[0] === '/') script.folders.add(folderOf(base));
    }
  }

  /** Makes each script's links its own, for the folders met so far, and queues them. */
  follow(queue: Queue, resolver: Resolver): void {
    const { pages, urls, sessions } = this.#context;
    for (const [file, script] of this.#scripts) {
      if (script.resolved === script.folders.size) continue;
      const page = pages.get(urls.idOf(file));
      const hrefs = page?.outcome === 'ok' && page.content?.declared.hrefs;
      script.resolved = script.folders.size;
      if (!page?.content || !hrefs) continue;
      const keys = [...script.folders].flatMap((folder) =>
        hrefs.flatMap((href) => resolver.resolve(withoutFragment(href), resolver.baseAt(folder)) ?? []),
      );
      const links = Int32Array.from(new Set(keys.map((key) => urls.idOf(sessions.strip(key))))).sort();
      const content = sameNumbers(links, page.content.links)
        ? page.content
        : { ...page.content, id: 0, links, labels: links.map(() => GUESSED), followed: links.length };
      pages.put({ ...page, content });
      queue.follow({ ...page, content });
    }
  }
}
