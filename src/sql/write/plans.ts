// Writes a plan as a query that has the same bag of rows.

import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { column, columnsIn, conjuncts } from '../../plan/expr.js';
import type * as P from '../../plan/plan.js';
import { identityOf, isText, mixed, orderOf, truthOf, usable } from './comparisons.js';
import type { Draft, Sql } from './draft.js';
import { bitsOf, COLUMN_BITS, COUNT_BITS, refuse } from './draft.js';
import type { Columns } from './expressions.js';
import { ExpressionWriter } from './expressions.js';

/** What some rows are, where a writer names the parts of what it writes. */
export interface About {
  readonly name: string;
  readonly comment?: string;
}

/** One SELECT. */
export interface Block {
  /** In the plan's order. */
  readonly columns: Columns;
  readonly from: string;
  readonly where: readonly string[];
  /** GROUP BY or LIMIT, after which nothing more can be done in this block. */
  readonly tail?: string;
  /** Its columns are worked out, so reading one twice would repeat that. */
  readonly computes?: boolean;
  /** It reads one table, whose columns it writes with no alias. */
  readonly isTable?: boolean;
  readonly about?: About;
}

/** No column of a plan has a name that begins so. */
export const CARRIED = '\0';

export function indented(query: string): string {
  // A line break in a quoted name is part of the name.
  const lines = query.replace(/"[^"]*"|'[^']*'|`[^`]*`|\n/g, (found) => (found === '\n' ? '\n  ' : found));
  return `(\n  ${lines}\n)`;
}

/** What follows a block's list of columns. */
export function clausesOf({ from, where, tail }: Block): string {
  return [`FROM ${from}`, where.length > 0 && `WHERE ${where.join(' AND ')}`, tail].filter(Boolean).join('\n');
}

export function textOf(block: Block): string {
  const list = Array.from(block.columns.values(), ({ text }, i) => `${text} AS c${i}`).join(', ') || '1 AS c0';
  return `SELECT ${list}\n${clausesOf(block)}`;
}

export class PlanWriter {
  constructor(protected readonly draft: Draft) {}

  write(plan: P.Plan): Block {
    switch (plan.kind) {
      case 'scan':
        return this.#scan(plan);
      case 'values':
        return this.#values(plan);
      case 'filter': {
        const input = this.open(plan.input);
        return { ...input, where: [...input.where, ...this.tests(plan.condition, input.columns)] };
      }
      case 'project': {
        const input = this.open(plan.input);
        const writer = new ExpressionWriter(this.draft, input.columns);
        const outputs = plan.outputs.map(({ name, expr }): [string, Sql] => [name, writer.write(expr)]);
        const columns = new Map([...outputs, ...this.carried(input)]);
        return { ...input, columns, computes: plan.outputs.some(({ expr }) => expr.kind !== 'column') };
      }
      case 'join':
      case 'optional':
      case 'exists':
        return this.#join(plan);
      case 'union':
        return this.#union(plan);
      case 'distinct':
        return this.#aggregate({ ...plan, keys: columnsOf(plan).map(column), calls: [], total: false });
      case 'aggregate':
        return this.#aggregate(plan);
      case 'limit':
        return this.#limit(plan);
      default:
        return refuse();
    }
  }

  /** A block that more can be done in. */
  protected open(plan: P.Plan): Block {
    const block = this.write(plan);
    return block.tail || block.computes ? this.united([block]) : block;
  }

  /** A block that reads the rows of all these, whose columns are alike. */
  protected united(parts: readonly Block[]): Block {
    return this.#over(parts.map(textOf).join('\nUNION ALL\n'), parts[0].columns);
  }

  /** Those of a block's columns that are not the plan's, and go wherever its rows go. */
  protected carried(block: Block): [string, Sql][] {
    return [...block.columns].filter(([name]) => name.startsWith(CARRIED));
  }

  #over(query: string, inner: Columns): Block {
    const alias = this.draft.alias();
    const columns = new Map(
      Array.from(inner, ([name, sql], i): [string, Sql] => [
        name,
        { ...sql, text: `${alias}.c${i}`, value: undefined, indexed: undefined },
      ]),
    );
    return { columns, from: `${indented(query)} AS ${alias}`, where: [] };
  }

  protected tests(condition: Expr, columns: Columns): string[] {
    const writer = new ExpressionWriter(this.draft, columns);
    return conjuncts(condition).map((conjunct) => usable(writer.write(conjunct, true)).text);
  }

  #scan({ source: { residence }, columns: wanted }: P.Scan): Block {
    if (!residence) return refuse();
    const columns = new Map(
      wanted.map(({ name, type, from }): [string, Sql] => {
        const { sql, ...traits } = residence.columns.get(from) ?? refuse();
        return [name, { ...traits, type, text: /^(\w+|"[^"]*"|`[^`]*`)$/.test(sql) ? sql : `(${sql})` }];
      }),
    );
    return { columns, from: `${this.draft.from(residence)} AS ${this.draft.alias()}`, where: [], isTable: true };
  }

  #values({ columns, rows }: P.Values): Block {
    const draft = this.draft;
    if (rows.length > draft.dialect.mostRows) refuse();
    const valuesAt = (i: number): P.Values['rows'][number] => (rows.length > 0 ? rows.map((row) => row[i]) : [null]);
    const cells = columns.map(({ type }, i) => draft.cells(type, valuesAt(i)));
    if (cells.length === 0) cells.push(draft.cells('integer', rows.length > 0 ? rows.map(() => 1) : [1]));
    const traits = columns.map(({ name, type }, i): [string, Sql] => {
      const numbers = type === 'integer' ? valuesAt(i) : [];
      return [name, { text: '', type, bits: numbers.reduce<number>((most, n) => Math.max(most, bitsOf(n ?? 0)), 1) }];
    });
    const block = this.#over(draft.dialect.rows(cells, draft.bind), new Map(traits));
    return rows.length > 0 ? block : { ...block, where: ['FALSE'] };
  }

  #join(plan: P.Join | P.Optional | P.Exists): Block {
    // Each side gets an alias of its own, since a table's columns are written without one.
    const sides = plan.inputs.map((input) => this.write(input)).map((side) => this.#over(textOf(side), side.columns));
    const [left, right] = sides;
    const columns = new Map(sides.flatMap((side) => [...side.columns]));
    const tests = this.tests(plan.condition, columns);
    if (plan.kind === 'join')
      return { columns, from: sides.map(({ from }) => from).join(' CROSS JOIN '), where: tests };
    const condition = tests.join(' AND ') || 'TRUE';
    if (plan.kind === 'optional') {
      return { columns, from: `${left.from} LEFT JOIN ${right.from} ON ${condition}`, where: [] };
    }
    // MariaDB remembers what a subquery gave for a text, and gives that again for any that it takes to be equal.
    const readsText = columnsIn(plan.condition).some(({ name, type }) => isText(type) && left.columns.has(name));
    if (readsText && this.draft.dialect.strings.identity) refuse();
    const found = truthOf(`(EXISTS (SELECT 1 FROM ${right.from} WHERE ${condition}))`);
    return { ...left, columns: new Map(left.columns).set(plan.name, found), computes: true };
  }

  #union(plan: P.Union): Block {
    const draft = this.draft;
    const parts = plan.inputs.map((input) => this.open(input));
    if (parts.length === 0) refuse();
    const all = columnsOf(plan).map(({ name, type }): [string, Sql[]] => {
      const values = parts.map(({ columns }) => columns.get(name) ?? draft.constant(type, null));
      // PostgreSQL settles types two queries at a time, so a null keeps its own.
      const typed = mixed(values, draft).map((value) =>
        value.text === 'NULL' ? { ...value, text: draft.constant(type, null, value.isPlain).text } : value,
      );
      const isExact = type !== 'decimal' || draft.own || draft.dialect.hasExactDecimals;
      return isExact && values.every((value) => value.type === type) ? [name, typed] : refuse();
    });
    const columnsAt = (i: number): Columns => new Map(all.map(([name, values]) => [name, values[i]]));
    return this.united(
      parts.map((part, i) => ({ ...part, columns: new Map([...columnsAt(i), ...this.carried(part)]) })),
    );
  }

  #aggregate({ input, keys, calls, total }: Omit<P.Aggregate, 'kind'>): Block {
    const draft = this.draft;
    const block = this.open(input);
    const writer = new ExpressionWriter(draft, block.columns);
    const groups = keys.map((key): [string, Sql] => [key.name, writer.write(key)]);
    const results = calls.map((call): [string, Sql] => {
      const args = call.args.map((arg) => usable(writer.write(arg)));
      return [call.name, this.#call(call, args)];
    });
    const columns = new Map([...groups, ...results]);
    // A block with no aggregate in it would not be one group.
    if (columns.size === 0) {
      const one = `SELECT COUNT(*) AS c0\nFROM ${this.#over(textOf(block), block.columns).from}`;
      return this.#over(total ? one : `${one}\nHAVING COUNT(*) > 0`, columns);
    }
    // The column itself stays a key, so that the database can take a look-up through to the table.
    const by = new Set(groups.flatMap(([, value]) => [value.text, identityOf(value, draft)]));
    const tail = by.size > 0 ? `GROUP BY ${[...by].join(', ')}` : `HAVING COUNT(*) ${total ? '>=' : '>'} 0`;
    return { ...block, columns, tail };
  }

  #call({ fn, type, distinct }: P.AggregateCall, args: readonly Sql[]): Sql {
    const draft = this.draft;
    const { wide, strings } = draft.dialect;
    const [arg] = args;
    if (fn === 'count' && args.length === 0) return distinct ? refuse() : { text: 'COUNT(*)', type, bits: COUNT_BITS };
    if (args.length !== 1) refuse();
    const operand = distinct ? `DISTINCT ${identityOf(arg, draft)}` : arg.text;
    if (fn === 'count') return { text: `COUNT(${operand})`, type, bits: COUNT_BITS };
    if (arg.type !== type || type === 'term') refuse();
    if (fn === 'sum') {
      const bits = (arg.bits ?? COLUMN_BITS) + COUNT_BITS;
      return type === 'integer' && bits > wide.bits ? refuse() : { text: `COALESCE(SUM(${operand}), 0)`, type, bits };
    }
    if (fn !== 'min' && fn !== 'max') return refuse();
    const extreme = (value: string): string => `${fn.toUpperCase()}(${value})`;
    if (type === 'boolean') {
      return truthOf(`(${extreme(`CASE ${arg.text} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END`)} = 1)`);
    }
    const text = extreme(orderOf(arg, draft));
    return { ...arg, value: undefined, text: isText(type) ? strings.restored(text) : text };
  }

  #limit({ input, partition, order, offset, count }: P.Limit): Block {
    const draft = this.draft;
    if (partition.length > 0 || !Number.isSafeInteger(offset + count)) refuse();
    const inner = this.write(input);
    // ORDER BY would take a bare name for that of a result.
    const block = this.#over(textOf(inner), inner.columns);
    const writer = new ExpressionWriter(draft, block.columns);
    const ties = columnsOf(input).map((each) => ({ expr: column(each), descending: false }));
    const keys = [...order, ...ties].map(({ expr, descending }) => {
      if (isText(expr.type) && !draft.dialect.strings.sortsWhole) refuse();
      return draft.dialect.sortKey(orderOf(writer.write(expr), draft), descending);
    });
    const sorted = keys.length > 0 ? `ORDER BY ${keys.join(', ')}\n` : '';
    return { ...block, tail: `${sorted}LIMIT ${count} OFFSET ${offset}` };
  }
}
