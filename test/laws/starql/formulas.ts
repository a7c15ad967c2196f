// Random formulas about sensors. Most are safe. A variable's first letter says what it stands for: `?s` and `?t` are
// sensors, `?o` is an observation and `?x` a value.

import type { Triple } from '../../reference/scenario.js';
import type { Atom, Expression, Formula, Variable } from '../../reference/starql/query.js';
import { MAX, UNARY_TEMPORAL } from '../../reference/starql/query.js';
import { isIndex } from '../../reference/starql/variables.js';
import { TYPE, XSD, literal } from '../../reference/terms.js';
import type { Dice } from '../generate/dice.js';
import { MADE_BY, NEAR, type Plant, VALUE } from '../generate/sensors.js';
import { COMPARISONS, and, exists, forall, not, plus, test } from './build.js';

type Scope = readonly Variable[];

export const isValue = (variable: Variable): boolean => variable.startsWith('?x');
const isSensor = (variable: Variable): boolean => /^\?[st]/.test(variable);

export class FormulaMaker {
  readonly #dice: Dice;
  readonly #plant: Plant;
  readonly #windows: readonly string[];
  #made = 0;

  constructor(dice: Dice, plant: Plant, windows: readonly string[]) {
    this.#dice = dice;
    this.#plant = plant;
    this.#windows = windows;
  }

  fresh(stem: string): string {
    return `${stem}${++this.#made}`;
  }

  /** The triples that give a sensor's value. */
  reading(sensor: string, value: string, observation = this.fresh('_:b')): Triple[] {
    if (!this.#plant.hasObservations) return [[sensor, VALUE, value]];
    return [
      [observation, MADE_BY, sensor],
      [observation, VALUE, value],
    ];
  }

  typed(sensor: string): Triple {
    return [sensor, TYPE, this.#dice.pick(this.#plant.names.classes)];
  }

  constant(): Expression {
    const level = this.#dice.between(1, 3);
    if (this.#plant.palette === 'strings') return literal('abcd'[level]);
    return this.#dice.chance(0.8) ? level : literal(`${level}.5`, `<${XSD}${this.#dice.pick(['decimal', 'double'])}>`);
  }

  formula(scope: Scope, depth: number): Formula {
    const dice = this.#dice;
    const inner = (): Formula => this.formula(scope, depth - dice.pick([1, 1, 2]));
    if (depth <= 0) return dice.chance(0.4) ? this.#test(scope) : this.#atom(scope);
    return dice.weighted<Formula>(
      [5, () => this.exists(scope, depth)],
      [5, () => this.#forall(scope, depth)],
      [2, () => ({ kind: 'AND', parts: dice.list(2, 3, inner) })],
      [2, () => ({ kind: 'OR', parts: dice.list(2, 2, inner) })],
      [3, () => not(inner())],
      [1, () => ({ kind: 'IF', parts: [inner(), inner()] })],
      [6, () => this.#temporal(scope, depth)],
    );
  }

  exists(scope: Scope, depth: number): Formula {
    const { variables, guards } = this.#guarded(scope);
    const rest = this.#dice.list(guards.length > 0 ? 0 : 1, 2, () => this.formula([...scope, ...variables], depth - 1));
    const [free, index] = [scope.find(isValue), variables.find(isIndex)];
    if (free && this.#dice.chance(0.4)) guards.push(this.#graph(index, this.#about(scope, free)));
    return exists(variables, this.#dice.chance(0.8) ? [...guards, ...rest] : [...rest, ...guards]);
  }

  #forall(scope: Scope, depth: number): Formula {
    const { variables, guards } = this.#guarded(scope);
    const inner = (less: number): Formula => this.formula([...scope, ...variables], depth - less);
    return forall(variables, this.#dice.chance(0.25) ? [...guards, inner(2)] : guards, inner(1));
  }

  /** The future is of interest only below the past. Atoms there mostly read the current state. */
  #temporal(scope: Scope, depth: number): Formula {
    const dice = this.#dice;
    const seen = dice.chance(0.7) ? scope.filter((variable) => !isIndex(variable)) : scope;
    const inner = (): Formula =>
      depth > 1 && dice.chance(0.3) ? this.#temporal(seen, depth - 1) : this.formula(seen, depth - dice.pick([1, 2]));
    if (dice.chance(0.3)) return { kind: dice.pick(['SINCE', 'UNTIL']), parts: [inner(), inner()] };
    const kind = dice.pick(UNARY_TEMPORAL);
    const formula: Formula = { kind, parts: [inner()] };
    if (UNARY_TEMPORAL.indexOf(kind) < 3 || dice.chance(0.3)) return formula;
    return {
      kind: dice.pick(['ONCE', 'PREVIOUS']),
      parts: [and([...dice.list(0, 1, () => this.#atom(seen)), formula])],
    };
  }

  /** New variables, and the conditions that bind them. */
  #guarded(scope: Scope): { variables: Variable[]; guards: Formula[] } {
    const dice = this.#dice;
    const most = scope.filter(isIndex).length > 1 ? 1 : 2;
    const indexes = dice.list(dice.chance(0.2) ? 0 : 1, most, () => this.fresh('#i'));
    const values = dice.list(indexes.length > 0 ? 0 : 1, 2, () => this.fresh(dice.chance(0.75) ? '?x' : '?t'));
    const variables = [...indexes, ...values];
    const guards: Formula[] = [];
    if (indexes.length > 1 && dice.chance(0.6)) guards.push(test(indexes[0], '<', indexes[1]));
    else if (indexes.length > 0 && dice.chance(0.4)) guards.push(this.#indexTest([...scope, ...indexes], indexes[0]));
    for (const [at, variable] of values.entries()) {
      const known = [...scope, ...indexes, ...values.slice(0, at)];
      const index = indexes.length > 0 && dice.chance(0.9) ? indexes[at % indexes.length] : this.#index(known);
      if (isValue(variable) && this.#plant.hasObservations && dice.chance(0.25)) {
        variables.push(this.fresh('?o'));
        guards.push(this.#graph(index, this.reading(this.#sensor(known), variable, variables.at(-1))));
      } else {
        guards.push(this.#guard(known, variable, index));
      }
    }
    if (values.length > 0 && isValue(values[0]) && dice.chance(0.12)) {
      variables.push(this.fresh('?xe'));
      guards.push(test(variables[variables.length - 1], '=', plus(values[0], dice.pick([1, -1]))));
    }
    return { variables, guards };
  }

  #guard(scope: Scope, variable: Variable, index: Expression | undefined): Formula {
    const dice = this.#dice;
    const atom = (at?: Expression): Formula => this.#graph(at, this.#about(scope, variable));
    return dice.weighted<Formula>(
      [20, () => atom(index)],
      [2, () => ({ kind: 'OR', parts: [atom(index), atom(this.#index(scope))] })],
      [1, () => ({ kind: dice.pick(['ONCE', 'PREVIOUS', 'NEXT', 'EVENTUALLY']), parts: [atom()] })],
    );
  }

  #sensor(scope: Scope): string {
    const sensors = scope.filter(isSensor);
    if (sensors.length > 0 && this.#dice.chance(0.88)) return this.#dice.pick(sensors);
    return this.#dice.chance(0.6) ? this.fresh('_:b') : this.#dice.pick(this.#plant.names.things);
  }

  /** Triples that mention a sensor, or a value. */
  #about(scope: Scope, term: string): Triple[] {
    const dice = this.#dice;
    if (isValue(term)) {
      const sensor = this.#sensor(scope);
      return [...this.reading(sensor, term), ...(dice.chance(0.1) ? [this.typed(sensor)] : [])];
    }
    return dice.weighted<Triple[]>(
      [6, () => [this.typed(term)]],
      [3, () => this.reading(term, this.fresh('_:b'))],
      [1, () => [[term, NEAR, this.#sensor(scope)]]],
      [1, () => [[this.#sensor(scope), NEAR, term]]],
      [1, () => [this.fresh('_:b')].flatMap((other): Triple[] => [[term, NEAR, other], this.typed(other)])],
    );
  }

  #graph(index: Expression | undefined, triples: readonly Triple[]): Atom {
    const isOfOne = index !== undefined && this.#windows.length > 1 && this.#dice.chance(0.3);
    return { kind: 'GRAPH', index, window: isOfOne ? this.#dice.pick(this.#windows) : undefined, triples };
  }

  #atom(scope: Scope): Atom {
    const values = scope.filter((variable) => isValue(variable) && !variable.startsWith('?xe'));
    const term = values.length > 0 && this.#dice.chance(0.4) ? this.#dice.pick(values) : this.#sensor(scope);
    return this.#graph(this.#index(scope), this.#about(scope, term));
  }

  /** Or the current state. */
  #index(scope: Scope): Expression | undefined {
    return this.#dice.chance(scope.some(isIndex) ? 0.1 : 0.75) ? undefined : this.#position(scope);
  }

  #position(scope: Scope): Expression {
    const dice = this.#dice;
    const indexes = scope.filter(isIndex);
    const weight = Math.min(indexes.length, 1);
    return dice.weighted<Expression>(
      [20 * weight, () => dice.pick(indexes)],
      [6 * weight, () => plus(dice.pick(indexes), dice.pick([1, 1, -1, -1, 2]))],
      [weight, () => ({ operator: '-', left: MAX, right: dice.pick(indexes) })],
      [weight, () => ({ operator: dice.pick(['+', '-']), left: dice.pick(indexes), right: dice.pick(indexes) })],
      [2, () => MAX],
      [2, () => plus(MAX, -dice.between(1, 2))],
      [2, () => dice.between(0, 2)],
    );
  }

  #indexTest(scope: Scope, left: Expression): Formula {
    const others = scope.filter((variable) => variable !== left);
    const sides = this.#dice.some(2, 2, [left, this.#position(others)]);
    return test(sides[0], this.#dice.pick(COMPARISONS), sides[1]);
  }

  #test(scope: Scope): Formula {
    const dice = this.#dice;
    const [values, sensors] = [scope.filter(isValue), scope.filter(isSensor)];
    const [one, other] = dice.some(2, 2, values);
    const operator = dice.pick(COMPARISONS);
    return dice.weighted<Formula>(
      [values.length > 0 ? 6 : 0, () => test(one, operator, this.constant())],
      [values.length > 1 ? 10 : 0, () => test(one, operator, other)],
      [values.length > 1 ? 2 : 0, () => test({ operator: '-', left: one, right: other }, operator, 1)],
      [values.length > 1 ? 2 : 0, () => test(plus(one, 1), operator, other)],
      [sensors.length > 1 ? 3 : 0, () => test(sensors[0], dice.pick(['=', '!=']), dice.pick(sensors.slice(1)))],
      [scope.some(isIndex) ? 4 : 0, () => this.#indexTest(scope, this.#position(scope))],
      [1, () => (dice.chance(0.3) ? test(MAX, operator, dice.between(0, 3)) : this.#atom(scope))],
    );
  }
}
