// Random basic graph patterns that need reasoning. They are made by a walk over a graph's chase, so they usually
// match, and are then spoilt a little, so that they often only nearly do.

import { isImplied } from '../../reference/chase.js';
import type { Dataset } from '../../reference/dataset.js';
import type { Graph } from '../../reference/reasoning.js';
import type { Pattern, Term, Triple } from '../../reference/scenario.js';
import { THING, TYPE, isBlank, isIri, isVariable } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import type { Vocabulary } from './vocabulary.js';

/** A graph, and how a query gets at it. */
export interface Site {
  readonly graph: Graph;
  readonly enter: (where: Pattern[]) => Pattern[];
}

const endsOf = ([subject, predicate, object]: Triple): Term[] => (predicate === TYPE ? [subject] : [subject, object]);

export class ChaseWalk {
  /** Those that stood for an implied individual, which a query should mostly leave unused. */
  readonly hidden = new Set<string>();
  readonly #dice: Dice;
  readonly #names: Vocabulary;
  readonly #sites: Site[];
  /** The variable that last stood for each term. */
  readonly #variables = new Map<Term, string>();
  #count = 0;

  constructor(dice: Dice, names: Vocabulary, { windows, namedGraphs, defaultGraph }: Dataset) {
    this.#dice = dice;
    this.#names = names;
    const block = (kind: 'WINDOW' | 'GRAPH' | 'AT', name: string, where: Pattern[]): Pattern[] => [
      { kind, name, where },
    ];
    const streamed = [...windows].flatMap(([name, { graph, states }]): Site[] => {
      const whole: Site = { graph, enter: (where) => block('WINDOW', name, where) };
      const inState: Site['enter'] = (where) => whole.enter(block('AT', dice.pick(['?t0', '?t0', '?t1']), where));
      return [whole, whole, whole, ...dice.some(1, 1, states).map((state) => ({ graph: state.graph, enter: inState }))];
    });
    const named = [...namedGraphs].map(([name, graph]): Site => ({
      graph,
      enter: (where) => block('GRAPH', dice.pick([name, '?g']), where),
    }));
    const plain: Site = { graph: defaultGraph, enter: (where) => where };
    this.#sites = [...streamed, plain, plain, ...named, ...named].filter(({ graph }) => graph.triples.length > 0);
  }

  /** Undefined when every graph is empty. */
  site(): Site | undefined {
    return this.#sites.length > 0 ? this.#dice.pick(this.#sites) : undefined;
  }

  fresh(): string {
    return `?v${this.#count++}`;
  }

  /** A tree, a cycle, or now and then several parts. It starts where an earlier pattern has been, if it can. */
  pattern({ graph }: Site, most: number): Pattern {
    const dice = this.#dice;
    const { triples: facts } = graph.chased(2);
    const chosen: Triple[] = [];
    const reached = dice.chance(0.9) ? [...this.#variables.keys()].filter((term) => !isImplied(term)) : [];
    for (let left = dice.between(1, most); left > 0; left--) {
      const from = dice.chance(0.6) && chosen.length > 0 ? endsOf(chosen[chosen.length - 1]) : reached;
      const joined = facts.filter((fact) => endsOf(fact).some((term) => from.includes(term)));
      const near = joined.length > 0 && dice.chance(0.92) ? joined : facts;
      const wantsImplied = dice.chance(0.6);
      // The chase is mostly deep individuals, from which a walk would seldom come back to a named one.
      const isWanted = (fact: Triple): boolean =>
        !chosen.includes(fact) &&
        fact.some(isImplied) === wantsImplied &&
        (near === joined || !endsOf(fact).every(isImplied));
      const wanted = dice.chance(0.8) ? near.filter(isWanted) : [];
      const fact = dice.pick(wanted.length > 0 ? wanted : near);
      chosen.push(fact);
      reached.push(...endsOf(fact));
    }
    for (const term of this.#variables.keys()) if (isImplied(term) && dice.chance(0.7)) this.#variables.delete(term);
    const triples = chosen.map((fact) => this.#generalised(fact));
    if (dice.chance(0.3)) triples.splice(dice.between(0, triples.length - 1), dice.between(0, 1), this.#guess(triples));
    return { kind: 'triples', triples: triples.map((triple) => this.#perhapsPath(triple)) };
  }

  #generalised([subject, predicate, object]: Triple): Triple {
    const dice = this.#dice;
    const from = this.#nodeFor(subject);
    if (predicate !== TYPE)
      return [from, dice.chance(0.05) ? this.#variableFor(predicate) : predicate, this.#nodeFor(object)];
    return [from, TYPE, dice.chance(0.12) ? this.#variableFor(object) : dice.chance(0.05) ? THING : object];
  }

  #nodeFor(term: Term): string {
    return isImplied(term) || isBlank(term) || this.#dice.chance(0.88) ? this.#variableFor(term) : term;
  }

  /** A second variable for one term makes a fork, whose prongs must match the same individual. */
  #variableFor(term: Term): string {
    const variable = (this.#dice.chance(0.85) && this.#variables.get(term)) || this.fresh();
    this.#variables.set(term, variable);
    if (isImplied(term)) this.hidden.add(variable);
    return variable;
  }

  /** A triple pattern that owes nothing to the facts. */
  #guess(others: readonly Triple[]): Triple {
    const dice = this.#dice;
    const { classes, links, things } = this.#names;
    const known = others.flatMap(endsOf).filter((part) => isVariable(part) || isIri(part));
    const node = (): string => (dice.chance(0.8) ? dice.pick(known) : dice.pick([this.fresh(), dice.pick(things)]));
    return dice.chance(0.35) ? [node(), TYPE, dice.pick(classes)] : [node(), dice.pick(links), node()];
  }

  #perhapsPath(triple: Triple): Triple {
    const dice = this.#dice;
    const [subject, predicate, object] = triple;
    const { links } = this.#names;
    if (!links.includes(predicate) || !dice.chance(0.12)) return triple;
    const role = (): string => dice.pick(['', '^']) + dice.pick(links);
    return dice.weighted<Triple>(
      [2, () => [object, `^${predicate}`, subject]],
      [2, () => [subject, `${predicate}/${role()}`, object]],
      [2, () => [subject, `${predicate}|${role()}`, object]],
      [1, () => [subject, `${predicate}/${role()}|${role()}`, object]],
      [1, () => [subject, `${predicate}/(${role()}|${role()})`, object]],
      // The reference would match a constant at the end of a repeat by that name alone.
      [isVariable(subject) && isVariable(object) ? 2 : 0, () => [subject, `${predicate}+`, object]],
    );
  }
}
