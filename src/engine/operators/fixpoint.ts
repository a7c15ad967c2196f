// A changing bag of triples, as a set that is closed under rules in each of its partitions.

import type { TripleRule } from '../../plan/plan.js';
import { rowsOf } from '../../values/batch.js';
import type { Term } from '../../values/term.js';
import type { Value } from '../../values/value.js';
import type { Operator, Sink } from '../operator.js';
import { replaceRows } from '../operator.js';
import type { Triple } from '../rules/closed-graph.js';
import { ClosedGraph } from '../rules/closed-graph.js';
import { RuleIndex } from '../rules/rule-index.js';
import { Groups } from '../state/groups.js';

export class Fixpoint implements Operator {
  readonly #places: readonly number[];
  readonly #rules: RuleIndex;
  readonly #sink: Sink;
  readonly #rows: Groups;
  readonly #partitions: Groups;
  readonly #graphs = new Map<number, ClosedGraph>();

  /** `places` are those of the subject, the predicate, the object and the partition's key. */
  constructor(places: readonly number[], rules: readonly TripleRule[], sink: Sink) {
    this.#places = places;
    this.#rules = new RuleIndex(rules);
    this.#sink = sink;
    this.#rows = new Groups(places.length);
    this.#partitions = new Groups(places.length - 3);
  }

  readonly push: Sink = ({ vectors, size, sign }) => {
    const columns = this.#places.map((place) => vectors[place]);
    this.#rows.count(columns, size, sign);
  };

  close(): void {
    if (this.#rows.touched.length === 0) return;
    const [withdrawn, stated] = [this.#changed(-1), this.#changed(1)];
    this.#rows.settle();
    const lost: Value[][] = [];
    const gained: Value[][] = [];
    const { touched, counts } = this.#partitions;
    rowsOf(this.#partitions.keysOf(touched)).forEach((key, i) => {
      const id = touched[i];
      const graph = this.#graphs.get(id) ?? new ClosedGraph(this.#rules);
      if (counts[id] > 0) this.#graphs.set(id, graph);
      else this.#graphs.delete(id);
      const facts = graph.update(withdrawn.get(id) ?? [], stated.get(id) ?? []);
      for (const { subject, predicate, object } of facts.lost) lost.push([subject, predicate, object, ...key]);
      for (const { subject, predicate, object } of facts.gained) gained.push([subject, predicate, object, ...key]);
    });
    this.#partitions.settle();
    replaceRows(this.#sink, lost, gained);
  }

  held(): unknown {
    return [this.#rows, this.#partitions, this.#graphs];
  }

  /** By partition, the triples that the input has gained (`sign` 1) or lost (-1) on balance. */
  #changed(sign: 1 | -1): Map<number, Triple[]> {
    const rows = this.#rows;
    const ids = rows.touched.filter((id) => Number(rows.counts[id] > 0) - Number(rows.wasLive(id)) === sign);
    const [subjects, predicates, objects, ...keys] = rows.keysOf(ids).vectors;
    const triples = new Map<number, Triple[]>();
    this.#partitions.count(keys, ids.length, sign).forEach((id, row) => {
      const triple: Triple = [subjects[row] as Term, predicates[row] as Term, objects[row] as Term];
      if (!triples.get(id)?.push(triple)) triples.set(id, [triple]);
    });
    return triples;
  }
}
