// Random expressions of one SELECT, in the notation of generate.ts. Doubles stay multiples of a power of two, so that
// sums and products are exact.

import type { Dice } from '../generate/dice.js';

export type Type = 'integer' | 'string' | 'double' | 'boolean';

export interface Column {
  readonly text: string;
  readonly type: Type;
}

export type Scope = readonly Column[];

export interface Query {
  readonly text: string;
  /** A `stream` only filters, projects or joins an unbounded stream with tables. */
  readonly nature: 'static' | 'stream' | 'relation';
}

const CONSTANTS: Record<Type, string[]> = {
  integer: ['0', '1', '1', '2', '(-1)', 'CAST(NULL AS INTEGER)'],
  string: ["'a'", "'a'", "'b'", "'1'", 'CAST(NULL AS VARCHAR)'],
  double: ['1e0', '1.5e0', '2e0'],
  boolean: ['TRUE', 'FALSE'],
};

const COMPARISONS = ['=', '<>', '<', '<=', '>', '>='];

export class Expressions {
  /** One of its subqueries does. */
  readsStreams = false;
  readonly #dice: Dice;
  readonly #query?: (types: readonly Type[], outer: Scope) => Query;
  #subqueries = 0;

  constructor(dice: Dice, query?: (types: readonly Type[], outer: Scope) => Query) {
    this.#dice = dice;
    this.#query = query;
  }

  /** A subquery may read `visible`. */
  of(type: Type, scope: Scope, depth: number, visible = scope): string {
    const dice = this.#dice;
    const own = scope.filter((column) => column.type === type);
    if (depth === 0 && own.length > 0 && dice.chance(0.9)) return dice.pick(own).text;
    if (depth === 0) return type === 'boolean' ? this.linking(scope, []) : dice.pick(CONSTANTS[type]);
    const of = (wanted: Type): string => this.of(wanted, scope, dice.between(0, depth - 1), visible);
    if (this.#query && this.#subqueries < 2 && dice.chance(type === 'boolean' ? 0.5 : 0.2))
      return this.#subquery(type, of, visible);
    const any = dice.pick(['integer', 'integer', 'string', 'double']);
    const forms: Record<Type, (() => string)[]> = {
      integer: [
        () => `(${of(type)} ${dice.pick(['+', '-', '*', '%', '⟦/¦//⟧'])} ${of(type)})`,
        () => `⟦CAST¦TRY_CAST⟧(${dice.chance(0.5) ? `${of('string')} || ''` : of('boolean')} AS INTEGER)`,
        () => `CAST(FLOOR(${of('double')}) AS INTEGER)`,
        () => (dice.chance(0.3) && this.#query ? '(§now§ % 3)' : `ABS(${of(type)})`),
        () => `LENGTH(${of('string')})`,
      ],
      string: [() => `(${of(type)} || ${of(type)})`, () => `CAST(${of('integer')} AS VARCHAR)`],
      double: [
        () => `(${of(type)} ${dice.pick(['+', '-', '*'])} ${of(dice.pick([type, 'integer']))})`,
        () => `CAST(${of('integer')} AS DOUBLE)`,
      ],
      boolean: [
        () => `(${of(any)} ${dice.pick(COMPARISONS)} ${of(any)})`,
        () => `(${of(any)} IS ${dice.pick(['', 'NOT '])}DISTINCT FROM ${of(any)})`,
        () => `(${of(type)} ${dice.pick(['AND', 'OR', 'OR'])} ${of(type)})`,
        () => `(NOT ${of(type)})`,
        () => `(${of(any)} IS ${dice.pick(['', 'NOT ', 'NOT '])}NULL)`,
        () => `(${of(any)} ${dice.pick(['', 'NOT '])}IN (${of(any)}, ${dice.pick(CONSTANTS[any])}))`,
        () => `(${of('integer')} BETWEEN 0 AND ${of('integer')})`,
      ],
    };
    return dice.pick([
      ...forms[type],
      () => `CASE WHEN ${of('boolean')} THEN ${of(type)}${dice.chance(0.7) ? ` ELSE ${of(type)}` : ''} END`,
      () => `${dice.pick(['COALESCE', 'COALESCE', 'NULLIF', 'GREATEST'])}(${of(type)}, ${of(type)})`,
    ])();
  }

  /** Compares a column of the one with a column of the other, or else with a constant. */
  linking(one: Scope, other: Scope): string {
    const dice = this.#dice;
    if (one.length === 0) return 'TRUE';
    const isNumber = ({ type }: Column): boolean => type === 'integer' || type === 'double';
    const pairs = one.flatMap((a) =>
      other.filter((b) => a.type === b.type || (isNumber(a) && isNumber(b))).map((b) => [a.text, b.text]),
    );
    const { text, type } = dice.pick(one);
    const [a, b] = pairs.length > 0 ? dice.pick(pairs) : [text, dice.pick(CONSTANTS[type])];
    return `(${a} ${pairs.length > 0 && dice.chance(0.7) ? '=' : dice.pick(COMPARISONS)} ${b})`;
  }

  aggregate(type: Type, scope: Scope): Column {
    const dice = this.#dice;
    const of = (wanted: Type): string => new Expressions(dice).of(wanted, scope, dice.pick([0, 0, 1]));
    const [column, distinct] = [() => dice.pick(scope).text, dice.pick(['', '', 'DISTINCT '])];
    const filter = dice.chance(0.15) ? ` FILTER (WHERE ${of('boolean')})` : '';
    const value = of(type);
    const order = `ORDER BY ${column()}${dice.pick(['', ' DESC', ' NULLS FIRST'])}, ${value}`;
    const isOrderable = scope.some(({ text }) => value.includes(text));
    const forms: Record<Type, string[]> = {
      integer: [
        `COUNT(*)${filter}`,
        `COUNT(${distinct}${column()})${filter}`,
        `COUNT(DISTINCT (${column()}, ${column()}))${filter}`,
        `SUM(${distinct}${value})${filter}`,
        `CAST(FLOOR(AVG(${distinct}${value})${filter} * 4) AS INTEGER)`,
      ],
      string: isOrderable ? [`STRING_AGG(${value}, '-' ${order})${filter}`] : [],
      double: [`SUM(${distinct}${value})${filter}`],
      boolean: [`BOOL_OR(${value})${filter}`, `BOOL_AND(${value})`],
    };
    const collected = isOrderable ? [`(ARRAY_AGG(${value} ${order})${filter})[${dice.between(1, 2)}]`] : [];
    return { text: dice.pick([...forms[type], ...collected, `${dice.pick(['MIN', 'MAX'])}(${value})${filter}`]), type };
  }

  #subquery(type: Type, of: (type: Type) => string, visible: Scope): string {
    const dice = this.#dice;
    this.#subqueries++;
    const query = (wanted: Type): string => {
      const { text, nature } = this.#query!([wanted], dice.chance(0.5) ? visible : []);
      this.readsStreams ||= nature !== 'static';
      return text;
    };
    // Several rows give null.
    const scalar = () => `(⟦¦SELECT CASE WHEN COUNT(*) = 1 THEN MIN(c0) END FROM (⟧${query(type)}⟦¦)⟧)`;
    if (type !== 'boolean') return scalar();
    const [any, not] = [dice.pick(['integer', 'integer', 'string', 'double']), dice.pick(['', 'NOT '])];
    return dice.pick([
      () => `(${not}EXISTS (${query(any)}))`,
      () => `(${of(any)} ${not}IN (${query(any)}))`,
      () => `(${of(any)} ${dice.pick(COMPARISONS)} ${dice.pick(['ALL', 'ALL', 'ANY'])} (${query(any)}))`,
    ])();
  }
}
