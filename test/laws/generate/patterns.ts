// Random graph patterns. They are made by a walk over the triples of one instant, with variables put in place of
// most terms, which is why they usually match.

import type { Dataset } from '../../reference/dataset.js';
import type { Pattern, Term, Triple } from '../../reference/scenario.js';
import { TYPE, isBlank } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { randomPath } from './paths.js';
import { CLASSES, PROPERTIES, THINGS } from './vocabulary.js';

interface Fact {
  /** Absent for the default graph. */
  readonly block?: { readonly kind: 'WINDOW' | 'GRAPH'; readonly name: Term };
  readonly triple: Triple;
}

export const text = (sparql: string): Pattern => ({ kind: 'text', text: sparql });
export const triple = (...parts: Triple): Pattern => ({ kind: 'triples', triples: [parts] });

export class PatternWalk {
  /** Whether a path may match with no step. */
  allowsEmptyPaths = true;
  readonly #dice: Dice;
  readonly #graphs: Fact[][];
  /** The variable that last stood for each term. */
  readonly #variables = new Map<Term, string>();
  readonly #pathChance: number;
  readonly #stateChance: number;
  #last: Fact | undefined;
  #count = 0;

  constructor(dice: Dice, { windows, namedGraphs, defaultGraph }: Dataset) {
    this.#dice = dice;
    const factsOf = (triples: readonly Triple[], block?: Fact['block']): Fact[] =>
      triples.map((triple) => ({ block, triple }));
    this.#graphs = [
      ...[...windows].map(([name, { graph }]) => factsOf(graph.triples, { kind: 'WINDOW', name })),
      factsOf(defaultGraph.triples),
      ...[...namedGraphs].map(([name, { triples }]) => factsOf(triples, { kind: 'GRAPH', name })),
    ].filter((graph) => graph.length > 0);
    this.#pathChance = dice.pick([0, 0, 0, 0.4]);
    this.#stateChance = dice.pick([0, 0, 0, 0.6]);
  }

  fresh(): string {
    return `?v${this.#count++}`;
  }

  /** Stars and chains, within and between graphs, joined to the patterns made before where the data allows. */
  triples(most: number): Pattern[] {
    const dice = this.#dice;
    const patterns: Pattern[] = [];
    let graph = this.#count === 0 && dice.chance(0.85) ? this.#graphs[0] : dice.pick(this.#graphs);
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

  /** More about the subject of the last pattern, in the same graph. */
  sameSubject(): Pattern[] {
    const last = this.#last;
    const star = this.#graphs
      .flat()
      .filter(({ block, triple }) => block === last?.block && triple[0] === last?.triple[0]);
    const patterns: Pattern[] = [];
    for (const fact of this.#dice.some(1, 2, star)) this.#add(patterns, fact);
    return patterns;
  }

  #meets({ triple: [subject, , object] }: Fact): boolean {
    return this.#variables.has(subject) || this.#variables.has(object);
  }

  #add(patterns: Pattern[], fact: Fact): void {
    const dice = this.#dice;
    const { block, triple } = fact;
    const pattern = this.#patternFor(triple);
    const last = patterns.at(-1);
    this.#last = fact;
    if (!block) {
      patterns.push(pattern);
    } else if (last?.kind === block.kind && last.name === block.name && dice.chance(0.85)) {
      patterns.splice(-1, 1, { ...last, where: this.#extended(last.where, pattern, block.kind) });
    } else {
      const name = block.kind === 'GRAPH' ? this.#generalise(block.name, 0.5, [block.name]) : block.name;
      patterns.push({ kind: block.kind, name, where: this.#extended([], pattern, block.kind) });
    }
  }

  /** In a window, the pattern may go into the state before it, or into a state of its own. */
  #extended(where: readonly Pattern[], pattern: Pattern, kind: 'WINDOW' | 'GRAPH'): Pattern[] {
    const dice = this.#dice;
    const last = where.at(-1);
    if (last?.kind === 'AT' && dice.chance(0.5)) return where.with(-1, { ...last, where: [...last.where, pattern] });
    if (kind === 'GRAPH' || !dice.chance(this.#stateChance)) return [...where, pattern];
    return [...where, { kind: 'AT', name: this.#variableFor('a time', 0.3), where: [pattern] }];
  }

  #patternFor([subject, predicate, object]: Triple): Pattern {
    const from = this.#generalise(subject, 0.92, THINGS);
    const to = predicate === TYPE ? this.#generalise(object, 0.25, CLASSES) : this.#generalise(object, 0.87, THINGS);
    // Oxigraph matches an empty path at a constant only if the graph mentions it. SPARQL always does.
    const mayBeEmpty = this.allowsEmptyPaths && from.startsWith('?') && to.startsWith('?');
    const verb = this.#dice.chance(this.#pathChance)
      ? randomPath(this.#dice, predicate, mayBeEmpty)
      : this.#generalise(predicate, 0.07, PROPERTIES);
    return triple(from, verb, to);
  }

  #generalise(term: Term, probability: number, others: readonly Term[]): string {
    const dice = this.#dice;
    if (!isBlank(term) && !dice.chance(probability)) return dice.chance(0.04) ? dice.pick(others) : term;
    return this.#variableFor(term, 0.9);
  }

  #variableFor(term: Term, reuse: number): string {
    const variable = (this.#dice.chance(reuse) && this.#variables.get(term)) || this.fresh();
    this.#variables.set(term, variable);
    return variable;
  }
}
