// The relations that a formula is built from: the states, what holds in each, and their numbers.

import { distinct, join, keep, project } from '../../../plan/build.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, column, columnsIn, constant } from '../../../plan/expr.js';
import { slotsOf } from '../../../plan/patterns.js';
import type { AggregateCall, Plan, TriplePattern } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { ticksToMicros } from '../../../values/time.js';
import type { Sequencing } from '../formula.js';
import { LAST_STATE } from '../formula.js';
import type { Atom } from './logic.js';

const ANY_STATE = column({ name: '#.time', type: 'timestamp' });
const ANY_NUMBER = column({ name: '#.number', type: 'integer' });
const FIRST = column({ name: '#.first', type: 'integer' });

/** The time of the state that an index numbers. */
export function stateOf({ name }: Pick<ColumnRef, 'name'>): ColumnRef {
  return column({ name: `${name}.time`, type: 'timestamp' });
}

export function isIndex({ name, type }: ColumnRef): boolean {
  return name.startsWith('#') && type === 'integer';
}

export class States {
  readonly #scope: Scope;

  constructor({ windows, stretch, graphs, tick }: Sequencing) {
    this.#scope = {
      windows: windows.map(({ window }) => window),
      lags: windows.map(({ lag }) => ticksToMicros(lag, tick)),
      stretch: stretch && { length: ticksToMicros(stretch.length, tick), origin: ticksToMicros(stretch.origin, tick) },
      data: true,
      graphs,
    };
  }

  /** The matches in each state, of all windows or of the one with this place. */
  matches(triples: readonly TriplePattern[], state: ColumnRef, place?: number): Atom {
    const { windows, lags } = this.#scope;
    const part = place !== undefined && {
      windows: [windows[place]],
      lags: lags?.slice(place, place + 1),
      united: { windows, lags },
    };
    const terms = triples.flatMap(slotsOf);
    const variables = columnsIn(state, ...terms).filter(({ name }) => !name.startsWith('_:'));
    return { kind: 'atom', plan: { kind: 'pattern', triples, scope: { ...this.#scope, ...part, state } }, variables };
  }

  all(state: ColumnRef): Atom {
    return this.matches([], state);
  }

  /** The states whose numbers pass a test. If it is `relative`, it does not depend on where the count starts. */
  passing(test: Expr, relative: boolean): Atom {
    const indexes = columnsIn(test);
    const variables = indexes.filter(({ name }) => name !== LAST_STATE.name).map(stateOf);
    const numbers = indexes.map((index) => (relative ? this.#counted(index) : this.numbers(index).plan));
    // As a set, it is worked out apart from the patterns, and changes only for the states that start or cease to pass.
    return { kind: 'atom', plan: distinct(project(join(numbers, test), keep(variables))), variables };
  }

  /** Each state with its number from 0, or for `max` the one number. */
  numbers(index: ColumnRef): Atom {
    const states = index.name === LAST_STATE.name ? [] : [stateOf(index)];
    const rows = join([this.#counted(index), this.#end('min', FIRST, 0)]);
    const plan = project(rows, [...keep(states), { name: index.name, expr: call('-', index, FIRST) }]);
    return { kind: 'atom', plan, variables: [...states, index] };
  }

  /** The same, counted from wherever keeps numbers as they are when the window slides. */
  #counted(index: ColumnRef): Plan {
    return index.name === LAST_STATE.name ? this.#end('max', index, -1) : this.#numbered(stateOf(index), index);
  }

  #numbered(order: ColumnRef, { name }: ColumnRef): Plan {
    return { kind: 'numbered', input: this.all(order).plan, order, name };
  }

  #end(fn: 'min' | 'max', { name }: ColumnRef, ifNone: number): Plan {
    const found: AggregateCall = { name: '#.end', type: 'integer', fn, args: [ANY_NUMBER], distinct: false };
    const input = this.#numbered(ANY_STATE, ANY_NUMBER);
    const end: Plan = { kind: 'aggregate', input, keys: [], calls: [found], total: true };
    return project(end, [{ name, expr: call('coalesce', column(found), constant('integer', ifNone)) }]);
  }
}
