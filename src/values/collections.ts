// What JavaScript's own collections lack.

/** Appends to the list under a key, and starts one if there is none. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Map.groupBy, which is not in Node 20. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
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

/** The roots and all that they wait for, each after what it waits for. It throws what `ofCycle` makes of a cycle. */
export function inDependencyOrder<Item>(
  roots: Iterable<Item>,
  awaited: (item: Item) => readonly Item[],
  ofCycle: (cycle: Item[]) => Error,
): Item[] {
  const order = new Set<Item>();
  const entered = new Set<Item>();
  // A path of its own, since a chain may be longer than the call stack.
  const path: { readonly item: Item; readonly waiting: Item[] }[] = [];
  const enter = (item: Item): void => {
    if (order.has(item)) return;
    if (entered.has(item)) {
      const items = path.map((each) => each.item);
      throw ofCycle(items.slice(items.indexOf(item)));
    }
    entered.add(item);
    path.push({ item, waiting: awaited(item).toReversed() });
  };
  for (const root of roots) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.waiting.pop();
      if (next !== undefined) enter(next);
      else {
        order.add(top.item);
        path.pop();
      }
    }
  }
  return [...order];
}

/** Groups the items that share a link, directly or through others. Order is kept. */
export function connected<Item, Link>(items: readonly Item[], linksOf: (item: Item) => readonly Link[]): Item[][] {
  const leaders = items.map((_, i) => i);
  const leaderOf = (i: number): number => (leaders[i] === i ? i : (leaders[i] = leaderOf(leaders[i])));
  const firsts = new Map<Link, number>();
  items.forEach((item, i) => {
    for (const link of linksOf(item)) {
      leaders[leaderOf(i)] = leaderOf(firsts.get(link) ?? i);
      firsts.set(link, i);
    }
  });
  const groups = new Map<number, Item[]>();
  items.forEach((item, i) => addTo(groups, leaderOf(i), item));
  return [...groups.values()];
}
