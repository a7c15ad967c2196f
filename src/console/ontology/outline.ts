// The rows that a tree shows of a hierarchy. A group is listed under each of its parents, but is open under one at most.
// So there is at most a row for each link, where there could be exponentially many paths.

import type { Group, Hierarchy } from './hierarchy.js';

export interface Row {
  readonly key: string;
  readonly group: Group;
  readonly parent?: Row;
  /** From 1, as `position` is. */
  readonly level: number;
  readonly position: number;
  readonly siblings: number;
  /** Absent if there is nothing below it. */
  readonly open?: boolean;
}

/** By a group's id, the key of the row at which it is open, or `null` if it has been closed. */
export type Openings = ReadonlyMap<string, string | null>;

export interface Showing {
  readonly openings: Openings;
  /** Whether a group that `openings` lacks is open where it first comes. A lone root is in any case. */
  readonly unfolded: boolean;
  /** If absent, all are shown. */
  readonly only?: ReadonlySet<Group>;
}

function keyOf(group: Group, parent: Group | undefined): string {
  return `${parent?.id ?? ''} ${group.id}`;
}

export function withAncestors(groups: Iterable<Group>): Set<Group> {
  const all = new Set(groups);
  for (const group of all) for (const parent of group.parents) all.add(parent);
  return all;
}

export function rowsOf({ roots }: Hierarchy, { openings, unfolded, only }: Showing): Row[] {
  const rows: Row[] = [];
  const pending: Row[] = [];
  const opened = new Set<Group>();
  const shown = (groups: readonly Group[]): readonly Group[] => (only ? groups.filter((g) => only.has(g)) : groups);
  function list(groups: readonly Group[], parent?: Row): void {
    const level = (parent?.level ?? 0) + 1;
    for (let position = groups.length; position > 0; position--) {
      const group = groups[position - 1];
      pending.push({ key: keyOf(group, parent?.group), group, parent, level, position, siblings: groups.length });
    }
  }
  list(shown(roots));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { group, key } = next;
    const children = shown(group.children);
    const isOnlyRoot = next.level === 1 && next.siblings === 1;
    const open = openings.has(group.id)
      ? openings.get(group.id) === key
      : (unfolded || isOnlyRoot) && !opened.has(group);
    const row = children.length > 0 ? { ...next, open } : next;
    rows.push(row);
    if (!row.open) continue;
    opened.add(group);
    list(children, row);
  }
  return rows;
}

export function toggled(openings: Openings, { group, key, open }: Row): Openings {
  return new Map(openings).set(group.id, open ? null : key);
}

/** Opens one way down to the group. */
export function revealing(openings: Openings, { parents }: Group): Openings {
  const next = new Map(openings);
  for (let above = parents.at(0); above; above = above.parents.at(0)) {
    next.set(above.id, keyOf(above, above.parents.at(0)));
  }
  return next;
}
