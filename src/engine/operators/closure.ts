// The transitive closure of a changing set of edges. A new edge extends the reach of the nodes that reach its tail.
// A lost edge has the reach of just those nodes worked out again.

import { batchOf } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { Operator, Sink } from '../operator.js';
import { added, retracted } from '../operator.js';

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
}

export class Closure implements Operator {
  readonly #places: readonly number[];
  readonly #start: Value | undefined;
  readonly #sink: Sink;
  readonly #edges = new Relation();
  readonly #reach = new Relation();
  readonly #reachedBy = new Relation();
  /** The nodes whose reach this instant may cut, and the new heads that others now lead to. */
  readonly #cut = new Set<Value>();
  readonly #extended = new Map<Value, Value[]>();

  /** The input must be a set. `places` are those of tail and head. */
  constructor(places: readonly number[], start: Value | undefined, sink: Sink) {
    this.#places = places;
    this.#start = start;
    this.#sink = sink;
  }

  readonly push: Sink = ({ vectors, size, sign }) => {
    const [tails, heads] = this.#places.map((place) => vectors[place]);
    for (let row = 0; row < size; row++) {
      const [tail, head] = [tails[row], heads[row]];
      if (sign > 0) this.#edges.add(tail, head);
      else this.#edges.delete(tail, head);
      const isSource = this.#start === undefined || this.#start === tail;
      for (const source of [...(isSource ? [tail] : []), ...this.#reachedBy.of(tail)]) {
        if (sign < 0) this.#cut.add(source);
        else if (!this.#extended.get(source)?.push(head)) this.#extended.set(source, [head]);
      }
    }
  };

  close(): void {
    const lost: Value[][] = [];
    const gained: Value[][] = [];
    for (const source of this.#cut) {
      const before = this.#reach.of(source);
      const now = this.#explore(this.#edges.of(source), NOTHING);
      for (const node of before) if (!now.has(node)) lost.push([source, node]);
      for (const node of now) if (!before.has(node)) gained.push([source, node]);
    }
    for (const [source, heads] of this.#extended) {
      if (this.#cut.has(source)) continue;
      for (const node of this.#explore(heads, this.#reach.of(source))) gained.push([source, node]);
    }
    this.#cut.clear();
    this.#extended.clear();
    for (const [source, node] of lost) {
      this.#reach.delete(source, node);
      this.#reachedBy.delete(node, source);
    }
    for (const [source, node] of gained) {
      this.#reach.add(source, node);
      this.#reachedBy.add(node, source);
    }
    if (lost.length > 0) this.#sink(retracted(batchOf(lost, 2)));
    if (gained.length > 0) this.#sink(added(batchOf(gained, 2)));
  }

  /** These nodes and all that they lead to, without passing through `known`. */
  #explore(nodes: Iterable<Value>, known: ReadonlySet<Value>): Set<Value> {
    const found = new Set([...nodes].filter((node) => !known.has(node)));
    for (const node of found) for (const next of this.#edges.of(node)) if (!known.has(next)) found.add(next);
    return found;
  }
}
