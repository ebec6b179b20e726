import { pathOf } from '../../rules/url.js';

export interface Counts {
  listed: number;
  leftOut: number;
}

export interface Folder extends Counts {
  /** With both slashes. */
  path: string;
  /** The largest first. */
  children: Folder[];
  /** The folders that did not fit among `children`. */
  others: Counts & { folders: number };
}

/** How many folders are shown within one, at each level. Deeper ones are only counted. */
const MOST_CHILDREN = [20, 10, 5];

export const sizeOf = ({ listed, leftOut }: Counts): number => listed + leftOut;

const folderAt = (path: string): Folder => ({
  path,
  listed: 0,
  leftOut: 0,
  children: [],
  others: { folders: 0, listed: 0, leftOut: 0 },
});

/** Counts URLs by folder. They come in key order, so a folder is done when the first key outside it comes. */
export class FolderTree {
  /** The folders that hold the last key, outermost first. */
  readonly #open: Folder[];

  constructor(root: string) {
    this.#open = [folderAt(root)];
  }

  /** `key` is under the root. */
  add(key: string, isListed: boolean): void {
    const open = this.#open;
    while (open.length > 1 && !key.startsWith(this.#innermost.path)) this.#close();
    const path = pathOf(key);
    while (open.length <= MOST_CHILDREN.length) {
      const slash = path.indexOf('/', this.#innermost.path.length);
      if (slash < 0) break;
      open.push(folderAt(path.slice(0, slash + 1)));
    }
    for (const folder of open) {
      if (isListed) folder.listed++;
      else folder.leftOut++;
    }
  }

  finish(): Folder {
    while (this.#open.length > 1) this.#close();
    return this.#innermost;
  }

  get #innermost(): Folder {
    return this.#open.at(-1) as Folder;
  }

  #close(): void {
    const folder = this.#open.pop() as Folder;
    // A site that ends each page's address in a slash does not have a folder for each page.
    if (sizeOf(folder) < 2) return;
    const { children, others } = this.#innermost;
    children.splice(children.findLastIndex((child) => sizeOf(child) >= sizeOf(folder)) + 1, 0, folder);
    if (children.length <= (MOST_CHILDREN[this.#open.length - 1] as number)) return;
    const smallest = children.pop() as Folder;
    others.folders++;
    others.listed += smallest.listed;
    others.leftOut += smallest.leftOut;
  }
}
