// A B+ tree that is never changed: an update makes the nodes on one path anew, and shares all others. An old version
// does not point to a newer one, so keeping it keeps nothing else alive.
//
// A node is dropped when it is empty, and never merged. The height is still at most logarithmic in the insertions.

import { spend } from '../../values/effort.js';
import { Items } from '../../values/weight.js';
import { compareValues } from './order.js';
import type { MonitorValue } from './value.js';

const WIDTH = 24;

export class Tree {
  constructor(
    /** In a branch, `keys[i]` parts `items[i]` from `items[i + 1]`, whose keys are no less. */
    readonly keys: readonly MonitorValue[],
    /** A leaf's values, or a branch's trees. */
    readonly items: readonly (MonitorValue | Tree)[],
    readonly isLeaf: boolean,
    /** The entries in and below it. */
    readonly size: number,
  ) {}

  held(): unknown {
    return new Items(this.size, 32, (rank) => entryAt(this, rank));
  }
}

function entryAt({ keys, items, isLeaf }: Tree, rank: number): unknown {
  if (isLeaf) return typeof keys[rank] === 'number' ? items[rank] : [keys[rank], items[rank]];
  let [place, rest] = [0, rank];
  while (rest >= (items[place] as Tree).size) rest -= (items[place++] as Tree).size;
  return entryAt(items[place] as Tree, rest);
}

export function leafOf(keys: readonly MonitorValue[], values: readonly (MonitorValue | Tree)[]): Tree {
  return new Tree(keys, values, true, keys.length);
}

function branchOf(keys: readonly MonitorValue[], trees: readonly (MonitorValue | Tree)[]): Tree {
  let size = 0;
  for (const tree of trees) size += (tree as Tree).size;
  return new Tree(keys, trees, false, size);
}

export const EMPTY_TREE = leafOf([], []);

/** The place of `key`, or the complement of the place where it would go. */
function search(keys: readonly MonitorValue[], key: MonitorValue): number {
  let low = 0;
  let high = keys.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const other = keys[middle];
    const gap = typeof key === 'number' && typeof other === 'number' ? other - key : NaN;
    const order = Number.isNaN(gap) ? compareValues(other, key) : gap;
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle - 1;
  }
  return ~low;
}

function childFor({ keys }: Tree, key: MonitorValue): number {
  const at = search(keys, key);
  return at < 0 ? ~at : at + 1;
}

export function find(tree: Tree, key: MonitorValue): MonitorValue | undefined {
  while (!tree.isLeaf) tree = tree.items[childFor(tree, key)] as Tree;
  const at = search(tree.keys, key);
  return at < 0 ? undefined : (tree.items[at] as MonitorValue);
}

export function replaced<T>(items: readonly T[], at: number, item: T): T[] {
  const copy = items.slice();
  copy[at] = item;
  return copy;
}

/** A tree that has grown too wide as two, with the key between them. */
function split({ keys, items, isLeaf }: Tree): [Tree, MonitorValue, Tree] {
  const half = items.length >> 1;
  return isLeaf
    ? [leafOf(keys.slice(0, half), items.slice(0, half)), keys[half], leafOf(keys.slice(half), items.slice(half))]
    : [
        branchOf(keys.slice(0, half - 1), items.slice(0, half)),
        keys[half - 1],
        branchOf(keys.slice(half), items.slice(half)),
      ];
}

function putBelow(tree: Tree, key: MonitorValue, value: MonitorValue): Tree {
  const { keys, items } = tree;
  if (tree.isLeaf) {
    const at = search(keys, key);
    if (at < 0) return leafOf(keys.toSpliced(~at, 0, key), items.toSpliced(~at, 0, value));
    return Object.is(items[at], value) ? tree : leafOf(keys, replaced(items, at, value));
  }
  const at = childFor(tree, key);
  const old = items[at] as Tree;
  const child = putBelow(old, key, value);
  if (child === old) return tree;
  const size = tree.size + child.size - old.size;
  if (child.items.length <= WIDTH) return new Tree(keys, replaced(items, at, child), false, size);
  const [left, between, right] = split(child);
  return new Tree(keys.toSpliced(at, 0, between), items.toSpliced(at, 1, left, right), false, size);
}

export function put(tree: Tree, key: MonitorValue, value: MonitorValue): Tree {
  spend(1);
  const root = putBelow(tree, key, value);
  if (root.items.length <= WIDTH) return root;
  const [left, between, right] = split(root);
  return branchOf([between], [left, right]);
}

function removeBelow(tree: Tree, key: MonitorValue): Tree {
  const { keys, items } = tree;
  if (tree.isLeaf) {
    const at = search(keys, key);
    return at < 0 ? tree : leafOf(keys.toSpliced(at, 1), items.toSpliced(at, 1));
  }
  const at = childFor(tree, key);
  const child = removeBelow(items[at] as Tree, key);
  if (child === items[at]) return tree;
  return child.size > 0
    ? new Tree(keys, replaced(items, at, child), false, tree.size - 1)
    : new Tree(keys.toSpliced(Math.max(at - 1, 0), 1), items.toSpliced(at, 1), false, tree.size - 1);
}

export function remove(tree: Tree, key: MonitorValue): Tree {
  let root = removeBelow(tree, key);
  while (!root.isLeaf && root.items.length === 1) root = root.items[0] as Tree;
  return root;
}

export function forEachEntry(tree: Tree, visit: (key: MonitorValue, value: MonitorValue) => void): void {
  const { keys, items } = tree;
  if (tree.isLeaf) for (let i = 0; i < keys.length; i++) visit(keys[i], items[i] as MonitorValue);
  else for (const child of items) forEachEntry(child as Tree, visit);
}

/** The tree of keys that are in order and distinct, in linear time. */
export function treeOf(keys: readonly MonitorValue[], values: readonly MonitorValue[]): Tree {
  let level: Tree[] = [];
  let firsts: MonitorValue[] = [];
  for (let i = 0; i < keys.length; i += WIDTH) {
    level.push(leafOf(keys.slice(i, i + WIDTH), values.slice(i, i + WIDTH)));
    firsts.push(keys[i]);
  }
  while (level.length > 1) {
    const above: Tree[] = [];
    for (let i = 0; i < level.length; i += WIDTH) {
      above.push(branchOf(firsts.slice(i + 1, i + WIDTH), level.slice(i, i + WIDTH)));
    }
    firsts = firsts.filter((_, i) => i % WIDTH === 0);
    level = above;
  }
  return level[0] ?? EMPTY_TREE;
}
