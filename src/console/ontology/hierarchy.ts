// Classes or properties as a graph with no cycles: terms that are above each other are equivalent, and make one group.

import type { Vocabulary } from '../../server/shapes.js';

export type Entry = Vocabulary['classes'][number];
export type Sort = 'classes' | 'properties';

export interface Group {
  /** The IRI of its first member. */
  readonly id: string;
  readonly members: Entry[];
  readonly parents: Group[];
  readonly children: Group[];
}

/** Every list is in the order of names. */
export interface Hierarchy {
  readonly groups: readonly Group[];
  readonly roots: readonly Group[];
  readonly groupOf: ReadonlyMap<string, Group>;
}

export function localName(iri: string): string {
  const name = iri.slice(Math.max(...['#', '/', ':'].map((mark) => iri.lastIndexOf(mark))) + 1);
  return name || iri;
}

export function nameOf({ iri, label }: Entry): string {
  return label?.trim() || localName(iri);
}

export function hasData({ sources, inData }: Entry): boolean {
  return sources.length > 0 || inData === true;
}

export function mayHaveData(entry: Entry): boolean {
  return hasData(entry) || entry.possibleSources.length > 0;
}

/** For each node, one node that stands for its strongly connected component. A chain may be too long to recurse on. */
function componentsOf(edges: readonly (readonly number[])[]): Int32Array {
  const component = new Int32Array(edges.length).fill(-1);
  const [entered, lowest, nextEdge] = [0, 1, 2].map(() => new Int32Array(edges.length));
  const unplaced: number[] = [];
  let clock = 0;
  for (let start = 0; start < edges.length; start++) {
    for (const path = entered[start] ? [] : [start]; path.length > 0;) {
      const node = path[path.length - 1];
      if (!entered[node]) {
        entered[node] = lowest[node] = ++clock;
        unplaced.push(node);
      }
      const target = edges[node].at(nextEdge[node]);
      if (target === undefined) {
        path.pop();
        if (lowest[node] < entered[node]) continue;
        for (const member of unplaced.splice(unplaced.lastIndexOf(node))) component[member] = node;
      } else if (entered[target]) {
        if (component[target] < 0) lowest[node] = Math.min(lowest[node], lowest[target]);
        nextEdge[node]++;
      } else path.push(target);
    }
  }
  return component;
}

export function hierarchyOf(unsorted: readonly Entry[]): Hierarchy {
  const collator = new Intl.Collator('en', { numeric: true });
  const entries = unsorted
    .map((entry) => ({ entry, name: nameOf(entry) }))
    .sort((a, b) => collator.compare(a.name, b.name) || (a.entry.iri < b.entry.iri ? -1 : 1))
    .map(({ entry }) => entry);
  const places = new Map(entries.map(({ iri }, at) => [iri, at]));
  const components = componentsOf(entries.map(({ parents }) => parents.flatMap((iri) => places.get(iri) ?? [])));
  const byComponent = new Map<number, Group>();
  const groupOf = new Map<string, Group>();
  for (const [at, entry] of entries.entries()) {
    const group = byComponent.get(components[at]) ?? { id: entry.iri, members: [], parents: [], children: [] };
    group.members.push(entry);
    byComponent.set(components[at], group);
    groupOf.set(entry.iri, group);
  }
  const groups = [...byComponent.values()];
  for (const group of groups) {
    const above = new Set(group.members.flatMap(({ parents }) => parents.flatMap((iri) => groupOf.get(iri) ?? [])));
    for (const parent of above) if (parent !== group) parent.children.push(group);
  }
  for (const group of groups) for (const child of group.children) child.parents.push(group);
  return { groups, roots: groups.filter(({ parents }) => parents.length === 0), groupOf };
}

function folded(text: string): string {
  return text.toLowerCase().replace(/[\s_-]+/g, '');
}

/**
 * The entries whose label or written name has all the words, best first. Case, spaces and underscores do not count.
 * `written` gives an IRI as it is typed, and is asked only for a word with a colon.
 */
export function search(entries: readonly Entry[], text: string, written: (iri: string) => string): Entry[] {
  const words = text.split(/\s+/).map(folded);
  const whole = folded(text);
  const ranks: Entry[][] = [[], [], []];
  for (const entry of entries) {
    const names = [localName(entry.iri), entry.label ?? ''];
    if (text.includes(':')) names.push(written(entry.iri), `<${entry.iri}>`);
    const keys = names.map(folded);
    if (!words.every((word) => keys.some((key) => key.includes(word)))) continue;
    ranks[keys.includes(whole) ? 0 : keys.some((key) => key.startsWith(whole)) ? 1 : 2].push(entry);
  }
  return ranks.flat();
}
