// What JavaScript's own collections lack.

/** Map.groupBy, which is not in Node 20. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** One item for each key: the last, in the place of the first. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** The roots and all that `next` leads to from them, nearest first. It uses no recursion, so a chain may be long. */
export function reachedFrom<Item>(roots: Iterable<Item>, next: (item: Item) => Iterable<Item>): Set<Item> {
  const found = new Set(roots);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}
