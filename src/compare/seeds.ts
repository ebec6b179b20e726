import { Files } from './read/files.js';
import { refusal } from './read/part.js';

/** The addresses of lists, tables and sitemaps on disk. A log is refused, since nobody has chosen its addresses. */
export async function seedsIn(names: string[]): Promise<string[]> {
  const seeds = new Set<string>();
  for (const name of names) {
    if (/^https?:\/\//i.test(name))
      throw refusal('--seed-file', undefined, 'it takes a path. Give an address to --seed');
    const take = (address: string, _: number, witness: string): undefined => {
      if (witness === 'log')
        throw refusal(name, undefined, 'a log may hold secrets. Choose its pages with "crawlmap compare --seeds"');
      seeds.add(address);
    };
    await new Files(take, {}, () => false).read([name]);
  }
  return [...seeds];
}
