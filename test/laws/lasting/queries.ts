// Random queries that read lasting facts through every kind of window.

import type { Holds, Pattern, Query, Select, Term, Triple, Window } from '../../reference/scenario.js';
import { boundBy } from '../../reference/scope.js';
import { TYPE } from '../../reference/terms.js';
import type { Dice } from '../generate/dice.js';
import { MADE_BY, NEAR, type Plant, SENSOR, VALUE } from '../generate/sensors.js';
import { named } from '../generate/vocabulary.js';

const triples = (...all: Triple[]): Pattern => ({ kind: 'triples', triples: all });

function randomTiming(dice: Dice, isStepped: boolean): Omit<Window, 'name' | 'stream'> {
  const extent = dice.weighted<Window['extent']>(
    [8, () => ({ kind: 'sliding', range: dice.between(1, 4) })],
    [1, () => ({ kind: 'sliding', range: dice.between(1, 3), lag: dice.between(1, 3) })],
    [1, () => ({ kind: 'unbounded' })],
    [isStepped ? 0 : 8, () => ({ kind: 'now' })],
  );
  if (!isStepped) return { extent, rows: extent.kind === 'unbounded' && dice.chance(0.5) ? 2 : undefined };
  return { extent, step: dice.pick([1, 1, 2, 3]), closed: dice.pick([undefined, undefined, 'RIGHT', 'BOTH']) };
}

export class LastingQueryMaker {
  readonly #dice: Dice;
  readonly #plant: Plant;
  readonly #streams: readonly string[];
  readonly #defined: readonly Term[];
  #made = 0;

  /** `defined` are the classes of the temporal axioms. */
  constructor(dice: Dice, plant: Plant, streams: readonly string[], defined: readonly Term[]) {
    this.#dice = dice;
    this.#plant = plant;
    this.#streams = streams;
    this.#defined = defined;
  }

  query(hasHolds: boolean): Query {
    const dice = this.#dice;
    const isStepped = dice.chance(0.45);
    const windows = dice.list(1, dice.pick([1, 1, 1, 2]), (index) => ({
      name: named(`window${index}`),
      stream: dice.pick(this.#streams),
      ...randomTiming(dice, isStepped),
    }));
    const blocks = windows.map(({ name, rows }, at): Pattern => {
      const inner = this.#group(at === 0 && hasHolds ? this.#holds(1) : this.#member());
      // Lasting facts are refused in the states of a window that counts rows.
      const hasStates = rows === undefined && dice.chance(0.25);
      return { kind: 'WINDOW', name, where: hasStates ? [{ kind: 'AT', name: '?at', where: inner }] : inner };
    });
    const where = [...blocks, ...(dice.chance(0.15) ? [triples(['?s', TYPE, SENSOR])] : [])];
    return { operator: dice.pick(['RSTREAM', 'RSTREAM', 'ISTREAM', 'DSTREAM']), windows, form: this.#select(where) };
  }

  #select(where: readonly Pattern[]): Select {
    const variables = boundBy(where);
    if (this.#dice.chance(0.15)) {
      const groupBy = variables.slice(0, 1);
      const columns = [{ variable: groupBy[0] }, { variable: '?count', expression: 'COUNT(*)' }];
      return { kind: 'select', columns, where, groupBy };
    }
    const shown = this.#dice.chance(0.8) ? variables : this.#dice.some(1, 2, variables);
    return {
      kind: 'select',
      distinct: this.#dice.chance(0.15),
      columns: shown.map((variable) => ({ variable })),
      where,
    };
  }

  #group(lasting: Pattern): Pattern[] {
    const dice = this.#dice;
    return dice.weighted<Pattern[]>(
      [12, () => [lasting]],
      [4, () => dice.some(2, 2, [lasting, this.#event('?y')])],
      [2, () => [this.#event('?y'), { kind: 'exists', sparql: 'FILTER NOT EXISTS {}', where: [lasting] }]],
      [1, () => [this.#event('?y'), { kind: 'OPTIONAL', where: [lasting] }]],
      [1, () => [{ kind: 'union', branches: [[lasting], [this.#member()]] }]],
      [1, () => [lasting, { kind: 'MINUS', where: [this.#member()] }]],
    );
  }

  #class(): Term {
    const dice = this.#dice;
    if (this.#defined.length === 0 || dice.chance(0.15)) return dice.pick(this.#plant.names.classes);
    return dice.chance(0.7) ? this.#defined[this.#defined.length - 1] : dice.pick(this.#defined);
  }

  #member(): Pattern {
    return this.#dice.weighted(
      [12, () => triples(['?s', TYPE, this.#class()])],
      [2, () => triples(['?s', TYPE, '?class'])],
      [1, () => triples(['?s', TYPE, this.#class()], ['?s', TYPE, this.#class()])],
      [1, () => triples(['?s', NEAR, '?t'], ['?t', TYPE, this.#class()])],
      [2, () => triples(['?s', this.#dice.pick([NEAR, NEAR, named('r')]), '?t'])],
    );
  }

  #reading(value: string): Pattern {
    const observation = `_:o${++this.#made}`;
    if (!this.#plant.hasObservations) return triples(['?s', VALUE, value]);
    return triples([observation, MADE_BY, '?s'], [observation, VALUE, value]);
  }

  #event(value: string): Pattern {
    const kind = this.#dice.pick(this.#plant.names.classes);
    return this.#dice.chance(0.5) ? this.#reading(value) : triples(['?s', TYPE, kind]);
  }

  /** What starts or ends a fact. */
  #trigger(value: string, depth: number): Pattern[] {
    const dice = this.#dice;
    const condition = `${value} ${dice.pick(['<', '>'])} ${dice.between(1, 3)}`;
    return dice.weighted<Pattern[]>(
      [8, () => [triples(['?s', TYPE, this.#class()])]],
      [3, () => [this.#reading(value)]],
      [3, () => [this.#reading(value), { kind: 'filter', condition }]],
      [2, () => [triples(['?s', NEAR, '?t'])]],
      [1, () => [this.#event(value), triples(['?s', TYPE, SENSOR])]],
      [depth > 0 ? 2 : 0, () => [this.#holds(0), ...dice.list(0, 1, () => this.#event(value))]],
    );
  }

  #holds(depth: number): Holds {
    const dice = this.#dice;
    const stream = (): string | undefined => (dice.chance(0.3) ? dice.pick(this.#streams) : undefined);
    const [started, ended] = [`?x${++this.#made}`, `?x${++this.#made}`];
    const where = this.#trigger(started, depth);
    const ending = dice.weighted<Holds['until']>(
      [3, () => undefined],
      [8, () => ({ where: this.#trigger(dice.chance(0.1) ? started : ended, depth) })],
      [1, () => ({ where: [triples([this.#plant.names.things[0], TYPE, this.#class()])] })],
      [
        boundBy(where).includes(started) ? 8 : 0,
        () => ({ where: [this.#reading(ended)], test: [ended, dice.pick(['<', '>', '!=']), started] }),
      ],
    );
    const length = dice.chance(ending ? 0.3 : 0.8) ? dice.between(1, 4) : undefined;
    return { kind: 'HOLDS', on: stream(), where, until: ending && { ...ending, on: stream() }, length };
  }
}
