// Random graph patterns. They are made by a walk over the triples of one instant, with variables put in place of
// most terms, which is why they usually match.

import type { Dataset } from '../../reference/dataset.js';
import type { Pattern, Term, Triple } from '../../reference/scenario.js';
import { TYPE, isBlank } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { CLASSES, PROPERTIES, THINGS } from './vocabulary.js';

interface Fact {
  /** Absent for static data. */
  readonly window?: Term;
  readonly triple: Triple;
}

export const text = (sparql: string): Pattern => ({ kind: 'text', text: sparql });

export class PatternWalk {
  readonly #dice: Dice;
  readonly #graphs: Fact[][];
  /** The variable that last stood for each term. */
  readonly #variables = new Map<Term, string>();
  #count = 0;

  constructor(dice: Dice, dataset: Dataset) {
    this.#dice = dice;
    const windows = [...dataset.windows].map(([window, graph]) => graph.map((triple) => ({ window, triple })));
    this.#graphs = [...windows, dataset.static.map((triple) => ({ triple }))].filter((graph) => graph.length > 0);
  }

  fresh(): string {
    return `?v${this.#count++}`;
  }

  /** Stars and chains, within and between graphs, joined to the patterns made before where the data allows. */
  triples(most: number): Pattern[] {
    const dice = this.#dice;
    const patterns: Pattern[] = [];
    let graph = this.#count === 0 ? this.#graphs[0] : dice.pick(this.#graphs);
    const unused = new Set(this.#graphs.flat());
    for (let left = dice.between(1, most); left > 0; left--) {
      const joined = graph.filter((fact) => unused.has(fact) && this.#meets(fact));
      if (joined.length > 0 || patterns.length === 0 || dice.chance(0.15)) {
        const fact = dice.pick(joined.length > 0 ? joined : graph);
        unused.delete(fact);
        this.#add(patterns, fact);
      }
      if (dice.chance(0.4)) graph = dice.pick(this.#graphs);
    }
    return patterns;
  }

  #meets({ triple: [subject, , object] }: Fact): boolean {
    return this.#variables.has(subject) || this.#variables.has(object);
  }

  #add(patterns: Pattern[], { window, triple: [subject, predicate, object] }: Fact): void {
    const parts = [
      this.#generalise(subject, 0.92, THINGS),
      this.#generalise(predicate, 0.07, PROPERTIES),
      predicate === TYPE ? this.#generalise(object, 0.25, CLASSES) : this.#generalise(object, 0.87, THINGS),
    ];
    const pattern = text(`${parts.join(' ')} .`);
    const last = patterns.at(-1);
    if (window === undefined) patterns.push(pattern);
    else if (last?.kind === 'window' && last.name === window && this.#dice.chance(0.85)) {
      patterns.splice(-1, 1, { ...last, where: [...last.where, pattern] });
    } else patterns.push({ kind: 'window', name: window, where: [pattern] });
  }

  #generalise(term: Term, probability: number, others: readonly Term[]): string {
    const dice = this.#dice;
    if (!isBlank(term) && !dice.chance(probability)) return dice.chance(0.04) ? dice.pick(others) : term;
    const variable = (dice.chance(0.9) && this.#variables.get(term)) || this.fresh();
    this.#variables.set(term, variable);
    return variable;
  }
}
