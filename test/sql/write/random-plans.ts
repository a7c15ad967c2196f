// Random plans over tables whose values are those on which databases differ from us.

import { distinct, extend, filter, join, keep, project, union } from '../../../src/plan/build.js';
import type { Source } from '../../../src/plan/catalog.js';
import { columnsOf } from '../../../src/plan/columns.js';
import type { ColumnRef, Expr } from '../../../src/plan/expr.js';
import { and, call, column, constant, member, or } from '../../../src/plan/expr.js';
import type { AggregateCall, Plan } from '../../../src/plan/plan.js';
import { isNumeric, type Value } from '../../../src/values/value.js';
import type { Dice } from '../../laws/generate/dice.js';

export const TYPES = ['string', 'integer', 'decimal', 'double', 'boolean', 'timestamp', 'date'] as const;
type Type = (typeof TYPES)[number];

/** Those that every database can hold. Sums of these doubles need no rounding. */
export const COMMON: Readonly<Record<Type, readonly Value[]>> = {
  string: ['', 'a', 'A', 'a ', 'á', 'ab', 'B', 'ß', 'ss', '\u{FF5E}', '😀', '😁', `'"\\%_`, '?', '$1', 'NULL'],
  integer: [0, 1, -1, 2, 7, 2 ** 53 - 1, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)],
  decimal: [0, 1, -1.5, 0.1, 0.3, 2, 0.000001, '12345678901234567.123456789'],
  double: [0, 1, -1.5, 0.25, 2, 7, 1024.5],
  boolean: [true, false],
  timestamp: [0, 1, -1, 1_772_359_200_000_000, 1_772_359_259_999_999, 253_402_300_799_000_000n],
  date: ['1970-01-01', '1969-12-31', '2024-02-29', '9999-12-31'],
};

export const UNUSUAL_DOUBLES = [NaN, Infinity, -Infinity];

/** Those that a query may hold besides. */
const CONSTANTS: Partial<Record<Type, readonly Value[]>> = {
  string: ['a\0', '\uD83D'],
  integer: [2n ** 64n, -(10n ** 45n)],
  decimal: ['0.10000000000000000000000000000000001', '100000000000000000000000000000000000000.5'],
  double: UNUSUAL_DOUBLES,
  timestamp: [-62_167_219_200_000_000n],
  date: ['0000-01-01'],
};

export const COLUMNS = TYPES.map((type) => ({ name: `a_${type}`, type }));

export function randomRows(dice: Dice, size: number, doubles: readonly Value[]): Value[][] {
  const valueOf = (type: Type): Value => dice.pick([...COMMON[type], ...(type === 'double' ? doubles : [])]);
  return dice.list(size, size, () => TYPES.map((type) => (dice.chance(0.15) ? null : valueOf(type))));
}

export class RandomPlans {
  readonly #dice: Dice;
  readonly #sources: readonly Source[];
  #names = 0;

  constructor(dice: Dice, sources: readonly Source[]) {
    this.#dice = dice;
    this.#sources = sources;
  }

  plan(depth: number): Plan {
    const dice = this.#dice;
    if (depth === 0) return this.#scan();
    const input = this.plan(depth - 1);
    const own = columnsOf(input).map(column);
    return dice.weighted<Plan>(
      [4, () => filter(input, ...dice.list(1, 2, () => this.#expr('boolean', own, 2)))],
      [4, () => extend(input, [{ name: this.#name(), expr: this.#expr(dice.pick(TYPES), own, 2) }])],
      [2, () => distinct(project(input, keep(dice.some(0, 2, own))))],
      [4, () => this.#aggregate(input, own)],
      [5, () => this.#join(input, own, this.plan(dice.between(0, Math.min(1, depth - 1))))],
      [1, () => union([input, filter(input, this.#expr('boolean', own, 1))])],
      [
        1,
        () => {
          const order = dice.some(0, 2, own).map((expr) => ({ expr, descending: dice.chance(0.5) }));
          return { kind: 'limit', input, partition: [], order, offset: dice.between(0, 2), count: dice.between(0, 5) };
        },
      ],
    );
  }

  #name(): string {
    return `x${++this.#names}`;
  }

  #scan(): Plan {
    const source = this.#dice.pick(this.#sources);
    const columns = this.#dice.some(2, 7, COLUMNS).map(({ name, type }) => ({ name: this.#name(), type, from: name }));
    return { kind: 'scan', source, columns };
  }

  #join(left: Plan, own: readonly ColumnRef[], right: Plan): Plan {
    const dice = this.#dice;
    const other = columnsOf(right).map(column);
    const pairs = own.flatMap((a) => other.filter((b) => a.type === b.type).map((b) => [a, b]));
    const keys = dice.some(1, 1, pairs).map((pair) => call(dice.pick(['sameTerm', 'sameTerm', '=']), ...pair));
    const condition = and([...keys, ...dice.list(0, 1, () => this.#expr('boolean', [...own, ...other], 1))]);
    const inputs = [left, right];
    return dice.weighted<Plan>(
      [3, () => join(inputs, condition)],
      [1, () => ({ kind: 'optional', inputs, condition })],
      [1, () => ({ kind: 'exists', inputs, condition, name: this.#name() })],
    );
  }

  #aggregate(input: Plan, own: readonly ColumnRef[]): Plan {
    const dice = this.#dice;
    const calls = dice.some(0, 3, own).map((arg): AggregateCall => {
      // A computed double may be any, and its sum rounded otherwise.
      const isExact = arg.type !== 'double' || input.kind === 'scan';
      const fn = dice.pick(isNumeric(arg.type) && isExact ? ['sum', 'sum', 'min', 'count'] : ['min', 'max', 'count']);
      const type = fn === 'count' ? 'integer' : arg.type;
      return { name: this.#name(), type, fn, args: [arg], distinct: dice.chance(0.25) };
    });
    if (dice.chance(0.5)) calls.push({ name: this.#name(), type: 'integer', fn: 'count', args: [], distinct: false });
    const keys = dice.some(0, 2, own);
    return { kind: 'aggregate', input, keys, calls, total: keys.length === 0 && dice.chance(0.7) };
  }

  #value(type: Type): Value {
    return this.#dice.pick(this.#dice.chance(0.15) ? (CONSTANTS[type] ?? COMMON[type]) : COMMON[type]);
  }

  #expr(type: Type, own: readonly ColumnRef[], depth: number): Expr {
    const dice = this.#dice;
    const fitting = own.filter((each) => each.type === type);
    if (depth === 0) {
      if (fitting.length > 0 && dice.chance(0.75)) return dice.pick(fitting);
      return constant(type, this.#value(type));
    }
    const of = (wanted: Type): Expr => this.#expr(wanted, own, dice.between(0, depth - 1));
    const some = (own.length > 0 ? dice.pick(own).type : 'integer') as Type;
    const number = (): Expr => of(dice.pick(['integer', 'decimal', 'double']));
    const operator = dice.pick(['=', '!=', '<', '<=', '>', '>=']);
    const general = [
      () => call('if', of('boolean'), of(type), dice.chance(0.3) ? constant(type, null) : of(type)),
      () => call('coalesce', of(type), of(type)),
    ];
    const arithmetic = [
      () =>
        call(
          dice.pick(type === 'integer' ? ['+', '-', '*'] : ['+', '-', '*', '/']),
          of(type),
          of(dice.pick([type, 'integer'])),
        ),
      () => call(dice.pick(['-', 'abs', 'floor', 'ceil', 'round']), of(type)),
    ];
    const particular: Partial<Record<Type, (() => Expr)[]>> = {
      boolean: [
        ...[0, 1, 2].map(() => () => call(operator, of(some), of(some))),
        () => call(operator, number(), number()),
        () => call('sameTerm', of(some), of(some)),
        () => dice.pick([and, or])([of('boolean'), of('boolean')]),
        () => call('!', of('boolean')),
        () => call('bound', of(some)),
        () =>
          member(
            of(some),
            dice.list(0, 3, () => this.#value(some)),
          ),
        () =>
          member(
            of('integer'),
            dice.list(40, 40, (i) => i * 7),
          ),
        () => member(of('string'), [...dice.some(3, 9, COMMON.string), ...dice.list(40, 40, String)]),
        () => call(dice.pick(['strstarts', 'strends', 'contains']), of('string'), of('string')),
      ],
      string: [() => call('concat', of('string'), of('string')), () => call('ucase', of('string'))],
      integer: [
        ...arithmetic,
        () => call('strlen', of('string')),
        () => call(dice.pick(['year', 'month', 'day', 'hours', 'minutes']), of('timestamp')),
        () => call(dice.pick(['year', 'month', 'day']), of('date')),
      ],
      decimal: arithmetic,
      double: arithmetic,
    };
    return dice.pick([...general, ...(particular[type] ?? [])])();
  }
}
