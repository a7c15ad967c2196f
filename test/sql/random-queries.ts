// Random SQL, each piece with its text and its meaning by nested loops.

export type Cell = number | null;
type Truth = boolean | null;
/** By `alias.column`. A column that is not there is null. */
type Row = Readonly<Record<string, Cell>>;

export type Tables = Readonly<Record<string, readonly (readonly Cell[])[]>>;

interface Piece<Result> {
  readonly text: string;
  readonly value: (row: Row) => Result;
}

interface From extends Piece<Row[]> {
  readonly columns: readonly string[];
}

const ARITHMETIC: [string, (a: number, b: number) => Cell][] = [
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b + 0],
  ['/', (a, b) => (b === 0 ? null : Math.trunc(a / b) + 0)],
  ['%', (a, b) => (b === 0 ? null : (a % b) + 0)],
];

const COMPARISONS: [string, (a: number, b: number) => boolean][] = [
  ['=', (a, b) => a === b],
  ['=', (a, b) => a === b],
  ['<>', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['>=', (a, b) => a >= b],
];

const AGGREGATES: [string, (values: number[]) => Cell][] = [
  ['COUNT(', (values) => values.length],
  ['COUNT(DISTINCT ', (values) => new Set(values).size],
  ['SUM(', (values) => (values.length === 0 ? null : values.reduce((a, b) => a + b))],
  ['SUM(DISTINCT ', (values) => (values.length === 0 ? null : [...new Set(values)].reduce((a, b) => a + b))],
  ['MIN(', (values) => (values.length === 0 ? null : Math.min(...values))],
  ['MAX(', (values) => (values.length === 0 ? null : Math.max(...values))],
];

const not = (truth: Truth): Truth => (truth === null ? null : !truth);
const any = (truths: Truth[]): Truth => truths.includes(true) || (truths.includes(null) ? null : false);
const equal = (a: Cell, b: Cell): Truth => (a === null || b === null ? null : a === b);
const once = (rows: Cell[][]): Cell[][] => [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
const nullsLast = (a: Cell, b: Cell): number => (a ?? Number.MAX_VALUE) - (b ?? Number.MAX_VALUE);

/** Every table and query has two integer columns, `a` and `b`. */
export class RandomSql {
  readonly #tables: Tables;
  readonly #roll: (sides: number) => number;
  #aliases = 0;

  constructor(tables: Tables, roll: (sides: number) => number) {
    this.#tables = tables;
    this.#roll = roll;
  }

  query(depth: number): Piece<Cell[][]> {
    const kind = this.#roll(7);
    if (depth === 0 || kind < 3) return this.#select(depth, []);
    if (kind < 5) return this.#grouped(depth);
    const [first, second] = [this.query(depth - 1), this.query(depth - 1)];
    if (kind === 5) {
      const all = this.#roll(2) === 0;
      const both = (): Cell[][] => [...first.value({}), ...second.value({})];
      return {
        text: `(${first.text}) UNION ${all ? 'ALL ' : ''}(${second.text})`,
        value: () => (all ? both() : once(both())),
      };
    }
    const [count, skip] = [this.#roll(4), this.#roll(2)];
    return {
      text: `(${first.text}) ORDER BY b DESC, 1 LIMIT ${count} OFFSET ${skip}`,
      value: () =>
        first
          .value({})
          .sort((x, y) => nullsLast(y[1], x[1]) || nullsLast(x[0], y[0]))
          .slice(skip, skip + count),
    };
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#roll(items.length)];
  }

  #column(columns: readonly string[]): Piece<Cell> {
    const text = this.#pick(columns);
    return { text, value: (row) => row[text] ?? null };
  }

  #number(depth: number, columns: readonly string[]): Piece<Cell> {
    const kind = this.#roll(depth === 0 ? 4 : 9);
    if (kind < 3) return this.#column(columns);
    if (kind === 3) {
      const value = this.#pick([0, 1, 2, -1, null]);
      return { text: value === null ? 'CAST(NULL AS INT)' : String(value), value: () => value };
    }
    const [a, b] = [this.#number(depth - 1, columns), this.#number(depth - 1, columns)];
    if (kind === 4) return { text: `COALESCE(${a.text}, ${b.text})`, value: (row) => a.value(row) ?? b.value(row) };
    if (kind === 5)
      return {
        text: `NULLIF(${a.text}, ${b.text})`,
        value: (row) => (equal(a.value(row), b.value(row)) ? null : a.value(row)),
      };
    if (kind > 6) return this.#binary(a, this.#pick(ARITHMETIC), b);
    const test = this.#truth(depth - 1, columns, false);
    return {
      text: `CASE WHEN ${test.text} THEN ${a.text} ELSE ${b.text} END`,
      value: (row) => (test.value(row) ? a : b).value(row),
    };
  }

  #binary<Result>(
    a: Piece<Cell>,
    [symbol, apply]: [string, (a: number, b: number) => Result],
    b: Piece<Cell>,
  ): Piece<Result | null> {
    return {
      text: `(${a.text} ${symbol} ${b.text})`,
      value(row) {
        const [x, y] = [a.value(row), b.value(row)];
        return x === null || y === null ? null : apply(x, y);
      },
    };
  }

  #truth(depth: number, columns: readonly string[], subqueries: boolean): Piece<Truth> {
    const kind = this.#roll(depth === 0 ? 4 : subqueries ? 11 : 7);
    const number = (): Piece<Cell> => this.#number(Math.max(0, depth - 1), columns);
    const a = number();
    if (kind < 2) return this.#binary(a, this.#pick(COMPARISONS), number());
    if (kind === 2) return { text: `${a.text} IS NOT NULL`, value: (row) => a.value(row) !== null };
    if (kind === 3) {
      const items = [number(), number(), number()];
      return {
        text: `${a.text} IN (${items.map(({ text }) => text).join(', ')})`,
        value: (row) => any(items.map((item) => equal(a.value(row), item.value(row)))),
      };
    }
    if (kind > 6) return this.#subquery(depth - 1, columns, a, kind > 8);
    const [p, q] = [this.#truth(depth - 1, columns, subqueries), this.#truth(depth - 1, columns, subqueries)];
    if (kind === 4) return { text: `NOT ${p.text}`, value: (row) => not(p.value(row)) };
    if (kind === 5) return { text: `(${p.text} OR ${q.text})`, value: (row) => any([p.value(row), q.value(row)]) };
    return { text: `(${p.text} AND ${q.text})`, value: (row) => not(any([not(p.value(row)), not(q.value(row))])) };
  }

  #subquery(depth: number, columns: readonly string[], sought: Piece<Cell>, negated: boolean): Piece<Truth> {
    const word = negated ? 'NOT ' : '';
    if (this.#roll(3) === 0) {
      const inner = this.#select(depth, columns);
      return { text: `${word}EXISTS (${inner.text})`, value: (row) => inner.value(row).length > 0 !== negated };
    }
    const inner = this.#select(depth, this.#roll(2) === 0 ? columns : [], 1);
    const isIn = (row: Row): Truth => any(inner.value(row).map(([value]) => equal(sought.value(row), value)));
    return { text: `${sought.text} ${word}IN (${inner.text})`, value: (row) => (negated ? not(isIn(row)) : isIn(row)) };
  }

  #from(depth: number): From {
    const kind = depth === 0 ? 0 : this.#roll(5);
    if (kind > 2) return this.#join(this.#from(depth - 1), this.#from(depth - 1));
    const alias = `r${++this.#aliases}`;
    const name = this.#pick(Object.keys(this.#tables));
    const query = kind === 2 ? this.query(depth - 1) : undefined;
    const columns = [`${alias}.a`, `${alias}.b`];
    return {
      text: `${query ? `(${query.text})` : name} ${alias}`,
      columns,
      value: () => (query?.value({}) ?? this.#tables[name]).map(([a, b]) => ({ [columns[0]]: a, [columns[1]]: b })),
    };
  }

  #join(left: From, right: From): From {
    const type = this.#pick(['INNER', 'LEFT', 'RIGHT']);
    const columns = [...left.columns, ...right.columns];
    const on =
      this.#roll(2) === 0
        ? this.#binary(this.#column(left.columns), COMPARISONS[0], this.#column(right.columns))
        : this.#truth(1, columns, false);
    const [kept, other] = type === 'RIGHT' ? [right, left] : [left, right];
    return {
      text: `(${left.text} ${type} JOIN ${right.text} ON ${on.text})`,
      columns,
      value() {
        const others = other.value({});
        return kept.value({}).flatMap((row) => {
          const matches = others.map((match) => ({ ...row, ...match })).filter((pair) => on.value(pair));
          return matches.length > 0 || type === 'INNER' ? matches : [row];
        });
      },
    };
  }

  #select(depth: number, outer: readonly string[], width = 2): Piece<Cell[][]> {
    const from = this.#from(depth);
    const columns = [...from.columns, ...outer];
    const where = this.#roll(3) === 0 ? undefined : this.#truth(depth, columns, outer.length === 0);
    const items = Array.from({ length: width }, () => this.#number(this.#roll(3), columns));
    const distinct = this.#roll(4) === 0;
    const list = items.map(({ text }, i) => `${text} AS ${'ab'[i]}`).join(', ');
    return {
      text: `SELECT ${distinct ? 'DISTINCT ' : ''}${list} FROM ${from.text}${where ? ` WHERE ${where.text}` : ''}`,
      value(around) {
        const rows = from
          .value({})
          .map((row) => ({ ...around, ...row }))
          .filter((row) => !where || where.value(row));
        const results = rows.map((row) => items.map((item) => item.value(row)));
        return distinct ? once(results) : results;
      },
    };
  }

  #grouped(depth: number): Piece<Cell[][]> {
    const from = this.#from(depth);
    const key = this.#roll(3) === 0 ? undefined : this.#number(1, from.columns);
    const arg = this.#number(1, from.columns);
    const [opening, apply] = this.#pick(AGGREGATES);
    const least = this.#roll(3);
    return {
      text: `SELECT ${key?.text ?? 0} AS a, ${opening}${arg.text}) AS b FROM ${from.text}${key ? ' GROUP BY 1' : ''} HAVING COUNT(*) >= ${least}`,
      value() {
        const rows = from.value({});
        return (key ? [...new Set(rows.map(key.value))] : [0]).flatMap((value) => {
          const group = rows.filter((row) => !key || key.value(row) === value);
          return group.length < least ? [] : [[value, apply(group.flatMap((row) => arg.value(row) ?? []))]];
        });
      },
    };
  }
}
