/** The true pages that `urls` lack, and the junk: what is neither true nor spare, and second addresses of a page. */
export function compare(urls, { pages, spare, nameOf }) {
  const [listed, junk] = [new Set(), []];
  for (const url of urls.toSorted((a, b) => a.length - b.length)) {
    const name = nameOf(new URL(url));
    if (name && (pages.includes(name) || spare(name)) && !listed.has(name)) listed.add(name);
    else junk.push(url);
  }
  return { missed: pages.filter((name) => !listed.has(name)), junk };
}

/** The mean of the lists' shares of junk, in percent. */
export const meanJunk = (lists) =>
  lists.reduce((sum, { junk, listed }) => sum + (100 * junk.length) / listed, 0) / lists.length;
