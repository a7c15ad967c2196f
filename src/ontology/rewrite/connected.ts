// Connected components.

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
  items.forEach((item, i) => groups.get(leaderOf(i))?.push(item) ?? groups.set(leaderOf(i), [item]));
  return [...groups.values()];
}
