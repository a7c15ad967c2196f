// Random basic graph patterns that need reasoning. They are made by a walk over a graph's chase, so they usually
// match, and are then spoilt a little, so that they often only nearly do.

import { isImplied } from '../../reference/chase.js';
import type { Dataset } from '../../reference/dataset.js';
import type { Graph } from '../../reference/reasoning.js';
import type { Pattern, Term, Triple } from '../../reference/scenario.js';
import { THING, TYPE, isBlank, isIri, isVariable } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import type { Vocabulary } from './vocabulary.js';

/** A graph's chase, and how a query gets at it. */
export interface Site {
  readonly facts: readonly Triple[];
  /** Those that need the reasoning in question. */
  readonly telling: ReadonlySet<Triple>;
  readonly enter: (where: Pattern[]) => Pattern[];
}

const endsOf = ([subject, predicate, object]: Triple): Term[] => (predicate === TYPE ? [subject] : [subject, object]);

/** The same in every chase, however its individuals are numbered. */
const shapeOf = (fact: Triple): string => fact.map((term) => (isImplied(term) ? '[]' : term)).join(' ');

interface Place {
  readonly graph: Graph;
  readonly blocks: readonly (readonly [kind: 'WINDOW' | 'GRAPH' | 'AT', name: string])[];
}

function placesIn({ windows, namedGraphs, defaultGraph }: Dataset): Place[] {
  const streamed = [...windows].flatMap(([name, { graph, states }]): Place[] => [
    { graph, blocks: [['WINDOW', name]] },
    ...states.map((state): Place => ({
      graph: state.graph,
      blocks: [
        ['WINDOW', name],
        ['AT', String(state.time)],
      ],
    })),
  ]);
  const named = [...namedGraphs].map(([name, graph]): Place => ({ graph, blocks: [['GRAPH', name]] }));
  return [...streamed, { graph: defaultGraph, blocks: [] }, ...named];
}

export class ChaseWalk {
  /** Those that stood for an implied individual, which a query should mostly leave unused. */
  readonly hidden = new Set<string>();
  readonly #dice: Dice;
  readonly #names: Vocabulary;
  readonly #sites: Site[];
  /** The variable that last stood for each term. */
  readonly #variables = new Map<Term, string>();
  #count = 0;

  /** The walk favours the facts that `plainer` lacks. */
  constructor(dice: Dice, names: Vocabulary, dataset: Dataset, plainer?: Dataset) {
    this.#dice = dice;
    this.#names = names;
    const known = plainer && placesIn(plainer);
    this.#sites = placesIn(dataset).flatMap(({ graph, blocks }): Site[] => {
      const { triples: facts } = graph.chased(2);
      const counterpart = known?.find((place) => place.blocks.join() === blocks.join());
      const plain = new Set(counterpart?.graph.chased(2).triples.map(shapeOf));
      const enter = (where: Pattern[]): Pattern[] =>
        blocks.reduceRight<Pattern[]>((inner, [kind, name]) => {
          const variable = kind === 'AT' ? dice.pick(['?t0', '?t0', '?t1']) : dice.pick([name, '?g']);
          return [{ kind, name: kind === 'WINDOW' ? name : variable, where: inner }];
        }, where);
      const isDropped = facts.length === 0 || (blocks.length > 1 && dice.chance(0.7));
      return isDropped ? [] : [{ facts, telling: new Set(facts.filter((fact) => !plain.has(shapeOf(fact)))), enter }];
    });
  }

  /** Undefined when no graph has a fact to ask about. */
  firstSite(): Site | undefined {
    return this.#dice
      .some(
        1,
        1,
        this.#sites.filter(({ telling }) => telling.size > 0),
      )
      .at(0);
  }

  anySite(): Site {
    return this.#dice.pick(this.#sites);
  }

  fresh(): string {
    return `?v${this.#count++}`;
  }

  /** A tree, a cycle, or now and then several parts. It starts where an earlier pattern has been, if it can. */
  pattern({ facts, telling }: Site, most: number): Pattern {
    const dice = this.#dice;
    const chosen: Triple[] = [];
    const reached = dice.chance(0.9) ? [...this.#variables.keys()].filter((term) => !isImplied(term)) : [];
    for (let left = dice.between(1, most); left > 0; left--) {
      const from = dice.chance(0.6) && chosen.length > 0 ? endsOf(chosen[chosen.length - 1]) : reached;
      const joined = facts.filter((fact) => endsOf(fact).some((term) => from.includes(term)));
      const near = joined.length > 0 && dice.chance(0.92) ? joined : facts;
      const wantsTelling = dice.chance(0.6);
      // A chase is mostly deep individuals, from which a walk would seldom come back to a named one.
      const isWanted = (fact: Triple): boolean =>
        !chosen.includes(fact) &&
        telling.has(fact) === wantsTelling &&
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
