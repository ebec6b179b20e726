/** Node 20 has no `Map.groupBy`. An item without a key is in no group. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key | undefined): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Each of `others` takes out the first item that equals it. */
export function without<Item>(items: Item[], others: Item[]): Item[] {
  const left = [...others];
  return items.filter((item) => !(left.includes(item) && left.splice(left.indexOf(item), 1)));
}
