// The transitive closure of a changing set of edges. A new edge extends the reach of the nodes that reach its tail.
// A lost edge has the reach of just those nodes worked out again.

import { rowsOf } from '../../values/batch.js';
import { keep, spend } from '../../values/effort.js';
import type { Value } from '../../values/value.js';
import type { Operator, Sink } from '../operator.js';
import { replaceRows } from '../operator.js';
import { Groups } from '../state/groups.js';

/** Of a pair on its way out. */
const PAIR_BYTES = 100;
const NOTHING: ReadonlySet<Value> = new Set();

class Relation {
  readonly #targets = new Map<Value, Set<Value>>();

  of(node: Value): ReadonlySet<Value> {
    return this.#targets.get(node) ?? NOTHING;
  }

  add(from: Value, to: Value): void {
    if (!this.#targets.get(from)?.add(to)) this.#targets.set(from, new Set([to]));
  }

  delete(from: Value, to: Value): void {
    const targets = this.#targets.get(from);
    targets?.delete(to);
    if (targets?.size === 0) this.#targets.delete(from);
  }

  held(): unknown {
    return this.#targets;
  }
}

/** The closure of one partition's edges. */
class Reach {
  readonly #start: Value | undefined;
  readonly #edges = new Relation();
  readonly #reach = new Relation();
  readonly #reachedBy = new Relation();
  /** The nodes whose reach this instant may cut, and the new heads that others now lead to. */
  readonly #cut = new Set<Value>();
  readonly #extended = new Map<Value, Value[]>();

  constructor(start: Value | undefined) {
    this.#start = start;
  }

  change(tail: Value, head: Value, sign: number): void {
    if (sign > 0) this.#edges.add(tail, head);
    else this.#edges.delete(tail, head);
    const isSource = this.#start === undefined || this.#start === tail;
    spend(this.#reachedBy.of(tail).size);
    for (const source of [...(isSource ? [tail] : []), ...this.#reachedBy.of(tail)]) {
      if (sign < 0) this.#cut.add(source);
      else if (!this.#extended.get(source)?.push(head)) this.#extended.set(source, [head]);
    }
  }

  /** Tells of each pair that the changes so far have added or removed. */
  settle(report: (from: Value, to: Value, sign: number) => void): void {
    const update = (source: Value, node: Value, sign: number): void => {
      this.#reach[sign > 0 ? 'add' : 'delete'](source, node);
      this.#reachedBy[sign > 0 ? 'add' : 'delete'](node, source);
      spend(2);
      keep(PAIR_BYTES);
      report(source, node, sign);
    };
    for (const source of this.#cut) {
      const before = new Set(this.#reach.of(source));
      const now = this.#explore(this.#edges.of(source), NOTHING);
      for (const node of before) if (!now.has(node)) update(source, node, -1);
      for (const node of now) if (!before.has(node)) update(source, node, 1);
    }
    for (const [source, heads] of this.#extended) {
      if (this.#cut.has(source)) continue;
      for (const node of this.#explore(heads, this.#reach.of(source))) update(source, node, 1);
    }
    this.#cut.clear();
    this.#extended.clear();
  }

  held(): unknown {
    return [this.#edges, this.#reach, this.#reachedBy, this.#extended];
  }

  /** These nodes and all that they lead to, without passing through `known`. */
  #explore(nodes: Iterable<Value>, known: ReadonlySet<Value>): Set<Value> {
    const found = new Set([...nodes].filter((node) => !known.has(node)));
    for (const node of found) {
      const heads = this.#edges.of(node);
      spend(heads.size);
      for (const next of heads) if (!known.has(next)) found.add(next);
    }
    return found;
  }
}

export class Closure implements Operator {
  readonly #places: readonly number[];
  readonly #start: Value | undefined;
  readonly #sink: Sink;
  readonly #groups: Groups;
  readonly #partitions: Reach[] = [];

  /** The input must be a set. `places` are those of an edge's tail, its head and its partition's key. */
  constructor(places: readonly number[], start: Value | undefined, sink: Sink) {
    this.#places = places;
    this.#start = start;
    this.#sink = sink;
    this.#groups = new Groups(places.length - 2);
  }

  readonly push: Sink = ({ vectors, size, sign }) => {
    const [tails, heads, ...keys] = this.#places.map((place) => vectors[place]);
    this.#groups.count(keys, size, sign).forEach((id, row) => {
      (this.#partitions[id] ??= new Reach(this.#start)).change(tails[row], heads[row], sign);
    });
  };

  close(): void {
    const lost: Value[][] = [];
    const gained: Value[][] = [];
    const { touched } = this.#groups;
    rowsOf(this.#groups.keysOf(touched)).forEach((key, i) => {
      this.#partitions[touched[i]].settle((from, to, sign) => (sign > 0 ? gained : lost).push([from, to, ...key]));
    });
    this.#groups.settle();
    replaceRows(this.#sink, lost, gained);
  }

  held(): unknown {
    return [this.#groups, this.#partitions];
  }
}
