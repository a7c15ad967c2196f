// Random scripts of views. A query's text serves Ontide and DuckDB alike: `⟦a¦b⟧` is a for the one and b for the other,
// `§n§` is the view's nth reading of a stream or of another view, and `§now§` is the instant.

import { arbitrary } from '../generate/arbitrary.js';
import type { Dice } from '../generate/dice.js';
import { type Column, Expressions, type Query, type Scope, type Type } from './expressions.js';
import { randomWindow, UNBOUNDED, type Window } from './windows.js';
import { randomData, STREAMS, TYPES, withFewerRows, type World } from './world.js';

export interface Reading {
  readonly source: string;
  /** None for the content of a relation. */
  readonly window?: Window;
  /** The other view's query is written in place of its name. */
  readonly isInlined: boolean;
}

export interface View {
  readonly name: string;
  readonly text: string;
  readonly types: readonly Type[];
  readonly readings: readonly Reading[];
  readonly operator?: 'RSTREAM' | 'ISTREAM' | 'DSTREAM';
  /** It only filters, projects or joins a stream with tables. */
  readonly flows: boolean;
}

export interface ViewCase extends World {
  readonly views: readonly View[];
}

interface From extends Pick<Query, 'text' | 'nature'> {
  readonly columns: readonly Column[];
}

const listOf = (types: readonly Type[]) => types.map((type, i) => [`c${i}`, type] as const);

class Queries {
  readonly readings: Reading[] = [];
  readonly #dice: Dice;
  readonly #views: readonly View[];
  /** How often a stream has no window, and a table stands beside it, which makes streams of views. */
  readonly #plainness: number;
  #names = 0;

  constructor(dice: Dice, views: readonly View[]) {
    this.#dice = dice;
    this.#views = views;
    this.#plainness = dice.pick([0.1, 0.1, 0.1, 0.9]);
  }

  query(types: readonly Type[], depth: number, outer: Scope = []): Query {
    const dice = this.#dice;
    if (depth === 0 || dice.chance(0.72)) return this.#select(types, depth, outer);
    const arms = dice.list(2, dice.pick([2, 2, 3]), () => this.#select(types, depth - 1, outer));
    // Arms that are made apart have few rows in common.
    if (dice.chance(0.4)) arms.push(dice.pick(arms));
    const operators = arms.slice(1).map(() => dice.pick(['UNION', 'EXCEPT', 'INTERSECT']) + dice.pick(['', ' ALL']));
    const text = arms.map((arm, i) => `${i > 0 ? `\n  ${operators[i - 1]} ` : ''}(${arm.text})`).join('');
    if (arms.every(({ nature }) => nature === 'static')) return { text, nature: 'static' };
    const flows = arms.every(({ nature }) => nature === 'stream') && operators.every((each) => each === 'UNION ALL');
    return { text, nature: flows ? 'stream' : 'relation' };
  }

  #select(types: readonly Type[], depth: number, outer: Scope): Query {
    const dice = this.#dice;
    const from = this.#from(depth);
    const inner = (wanted: readonly Type[], scope: Scope) =>
      this.query(wanted, depth - 1, scope.length > 0 && dice.chance(0.3) ? [...scope, ...outer] : scope);
    const expressions = new Expressions(dice, depth > 0 ? inner : undefined);
    const tests = dice.chance(0.45) ? [expressions.of('boolean', from.columns, 2)] : [];
    if (outer.length > 0) tests.push(expressions.linking(from.columns, outer));
    const keys = dice.chance(0.35 - this.#plainness / 4) ? dice.some(0, 2, from.columns) : undefined;
    const groups = keys && [...keys, ...types.map((type) => expressions.aggregate(type, from.columns))];
    const isUnnested = !keys && outer.length === 0 && dice.chance(0.05);
    const items = types.map((type, i) => {
      const value = () =>
        expressions.of(
          type,
          groups ?? (dice.chance(0.2) ? [...from.columns, ...outer] : from.columns),
          dice.pick([0, 0, 1, 2]),
          keys,
        );
      if (groups && i === types.length - 1) return groups[groups.length - 1].text;
      return isUnnested
        ? `UNNEST(ARRAY[${dice.list(1, 3, () => expressions.of(type, from.columns, 0)).join(', ')}])`
        : value();
    });
    const having = groups && dice.chance(0.3) && [...groups, expressions.aggregate('integer', from.columns)];
    // Under DISTINCT, DuckDB loses the one row of a correlated aggregate of no rows.
    const isDistinct = dice.chance(0.1) && (keys?.length !== 0 || outer.length === 0);
    const isLimited = dice.chance(0.06);
    const order = types.map((_, i) => `${i + 1}${dice.pick(['', ' DESC', ' NULLS FIRST'])}`);
    const text = [
      `SELECT ${isDistinct ? 'DISTINCT ' : ''}${items.map((item, i) => `${item} AS c${i}`).join(', ')}`,
      `\n  FROM ${from.text}`,
      tests.length > 0 ? ` WHERE ${tests.join(' AND ')}` : '',
      keys?.length ? ` GROUP BY ${keys.map((key) => key.text).join(', ')}` : '',
      having ? ` HAVING ${expressions.of('boolean', having, 1, keys)}` : '',
      isLimited ? ` ORDER BY ${order.join(', ')} LIMIT ${dice.between(1, 2)} OFFSET ${dice.pick([0, 0, 1])}` : '',
    ].join('');
    if (expressions.readsStreams) return { text, nature: 'relation' };
    const keepsRows = !keys && !isDistinct && !isLimited;
    return { text, nature: from.nature === 'stream' && !keepsRows ? 'relation' : from.nature };
  }

  #from(depth: number): From {
    const dice = this.#dice;
    let from = this.#table(depth, this.readings.length > 0 && dice.chance(this.#plainness));
    for (let joins = dice.pick([0, 0, 0, 1, 1, depth]); joins > 0; joins--) {
      from = dice.chance(0.12)
        ? this.#unnested(from)
        : this.#joined(from, this.#table(depth, dice.chance(0.2 + this.#plainness)));
    }
    return from;
  }

  #joined(one: From, other: From): From {
    const dice = this.#dice;
    const [left, right] = dice.chance(0.25) && !one.text.includes('JOIN') ? [other, one] : [one, other];
    const expressions = new Expressions(dice);
    const columns = [...left.columns, ...right.columns];
    const type = dice.pick(['INNER', 'INNER', 'LEFT', 'LEFT', 'RIGHT', 'FULL', 'FULL', 'CROSS']);
    const more = dice.chance(0.25)
      ? ` ${dice.pick(['AND', 'AND', 'OR'])} ${expressions.of('boolean', columns, 1)}`
      : '';
    const on = type === 'CROSS' ? '' : ` ON ${expressions.linking(left.columns, right.columns)}${more}`;
    const text = `${left.text} ${type} JOIN ${right.text}${on}`;
    const natures = `${left.nature} ${right.nature}`;
    if (natures === 'static static') return { text, columns, nature: 'static' };
    const keepsTable = type === 'FULL' || type === (natures === 'stream static' ? 'RIGHT' : 'LEFT');
    const flows = ['stream static', 'static stream'].includes(natures) && !keepsTable;
    return { text, columns, nature: flows ? 'stream' : 'relation' };
  }

  #unnested(from: From): From {
    const dice = this.#dice;
    const [alias, type] = [`t${this.#names++}`, dice.pick(['integer', 'string'])];
    const elements = dice.list(1, 3, () => new Expressions(dice).of(type, from.columns, 0)).join(', ');
    const array =
      type === 'string' && dice.chance(0.5)
        ? `STRING_TO_ARRAY(CONCAT_WS(' ', 'a', ${elements}), ' ')`
        : `ARRAY[${elements}]`;
    const text = `${from.text} CROSS JOIN UNNEST(${array}) AS ${alias} (e)`;
    return { text, nature: from.nature, columns: [...from.columns, { text: `${alias}.e`, type }] };
  }

  #table(depth: number, isStatic: boolean): From {
    const dice = this.#dice;
    const alias = `t${this.#names++}`;
    const table = (text: string, nature: From['nature'], columns: readonly (readonly [string, Type])[]): From => ({
      text: `${text} ${alias}`,
      nature,
      columns: columns.map(([name, type]) => ({ text: `${alias}.${name}`, type })),
    });
    if (isStatic) return table('names', 'static', Object.entries(TYPES.names));
    if (depth > 0 && dice.chance(0.15)) {
      const types = randomTypes(dice);
      const { text, nature } = this.query(types, depth - 1);
      return table(`(${text})`, nature, listOf(types));
    }
    const view = this.#views.length > 0 && dice.chance(0.6) ? dice.pick(this.#views) : undefined;
    const stream = dice.pick(STREAMS);
    const isRelation = view !== undefined && !view.operator && !view.flows;
    const written = dice.chance(isRelation ? 0.8 : this.#plainness)
      ? undefined
      : randomWindow(dice, view ? [] : ['k', 'v']);
    const window = written ?? (isRelation ? undefined : UNBOUNDED);
    // Written in place, a stream with no window or operator is part of the query, and brings its own instants.
    const isInlined = dice.chance(0.3) && (window !== UNBOUNDED || view?.operator !== undefined);
    const text = `§${this.readings.push({ source: view?.name ?? stream, window, isInlined }) - 1}§`;
    const columns = view
      ? listOf(view.types)
      : Object.entries(TYPES[stream]).filter(([name]) => name !== 't' || dice.chance(0.2));
    return table(text, window?.spans === UNBOUNDED.spans && !window.rows ? 'stream' : 'relation', columns);
  }
}

function randomTypes(dice: Dice): Type[] {
  return dice.list(1, 3, () => dice.pick(['integer', 'integer', 'integer', 'string', 'string', 'double', 'boolean']));
}

export function textFor(
  dialect: 'Ontide' | 'DuckDB',
  { text, readings }: View,
  spell: (reading: Reading) => string,
): string {
  let own = text;
  while (own.includes('⟦')) own = own.replace(/⟦([^⟦¦]*)¦([^⟦⟧]*)⟧/g, dialect === 'Ontide' ? '$1' : '$2');
  return own.replace(/§(\d+)§/g, (_, place: string) => spell(readings[Number(place)]));
}

function queryOf(view: View, views: readonly View[]): string {
  const text = textFor('Ontide', view, ({ source, window, isInlined }) => {
    const inner = isInlined ? views.find(({ name }) => name === source) : undefined;
    return `${inner ? `(${queryOf(inner, views)})` : source} ${window?.text ?? ''}`.trim();
  }).replaceAll('§now§', 'CAST(EXTRACT(EPOCH FROM now()) AS INTEGER)');
  return view.operator ? `${view.operator}(${text})` : text;
}

export const viewCases = arbitrary<ViewCase>((dice) => {
  const views: View[] = [];
  for (const name of [...dice.pick([[], [], ['v0'], ['v0'], ['v0', 'v1']]), 'q']) {
    const [queries, types] = [new Queries(dice, views), randomTypes(dice)];
    const { text, nature } = queries.query(types, dice.pick(name === 'q' ? [0, 1, 1, 1, 2] : [0, 0, 1]));
    const operator = dice.pick([
      undefined,
      undefined,
      undefined,
      undefined,
      'RSTREAM',
      'ISTREAM',
      'ISTREAM',
      'DSTREAM',
    ]);
    // In a stream, now() is each row's own time, which is not what ISTREAM would make of it.
    const isTimed = nature === 'stream' && text.includes('§now§');
    views.push({
      name,
      text,
      types,
      readings: queries.readings,
      operator: isTimed ? 'RSTREAM' : operator,
      flows: nature === 'stream',
    });
  }
  return {
    ...randomData(dice, 8),
    views,
    script: views.map((view) => `CREATE VIEW ${view.name} AS ${queryOf(view, views)};`).join('\n'),
  };
}, withFewerRows);
