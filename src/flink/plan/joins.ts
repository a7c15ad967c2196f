// Joins: of two plans' rows at each instant, and of rows with static ones.

import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { conjuncts } from '../../plan/expr.js';
import type { Join, Optional } from '../../plan/plan.js';
import type { Draft, Sql } from '../../sql/write/draft.js';
import type { Columns } from '../../sql/write/expressions.js';
import { ExpressionWriter } from '../../sql/write/expressions.js';
import { keyOf } from '../../sql/write/flink/index.js';
import type { Block } from '../../sql/write/plans.js';
import { CARRIED, indented } from '../../sql/write/plans.js';
import { ROWTIME } from '../tables/source.js';
import { inlineMatches } from './inline-rows.js';
import { keysOf } from './keys.js';
import { candidatesOf, inlineLookup } from './lookups.js';
import type { Setting } from './stream-writer.js';
import { BY_WINDOW, changed, hasWindowTime, own, qualified, textIn, TIME } from './views.js';

type AnyJoin = Join | Optional;
type Tests = (condition: Expr, columns: Columns) => string[];

/** Left rows, each with one static row's columns beside its own. Those are null where it has not `found` one. */
export interface Matches {
  readonly rows: Block;
  readonly found: string;
}

const FOUND = `${CARRIED}_found`;
const MATCHES = `${CARRIED}_matches`;

function keyName(place: number): string {
  return `${CARRIED}_key${place + 1}`;
}

function isOwn([name]: readonly [string, Sql]): boolean {
  return !name.startsWith(CARRIED);
}

/** After ON, Flink's planner loses the type of a NULL that is an argument, and fails. */
function withoutNulls(test: string): string {
  return test.replace(/'[^']*'|`[^`]*`|CAST\(NULL AS (\w+)\)/g, (found, type?: string) =>
    type ? `(CASE WHEN FALSE THEN CAST(0 AS ${type}) END)` : found,
  );
}

export class JoinWriter {
  readonly #setting: Setting;
  readonly #draft: Draft;
  readonly #tests: Tests;

  constructor(setting: Setting, draft: Draft, tests: Tests) {
    this.#setting = setting;
    this.#draft = draft;
    this.#tests = tests;
  }

  between(plan: AnyJoin, leftRows: Block, rightRows: Block): Block {
    const { views, grid } = this.#setting;
    const { leftKeys, rightKeys, rest } = keysOf(plan);
    const [left, right] = [this.#keyed(leftRows, leftKeys), this.#keyed(rightRows, rightKeys)];
    // Flink takes it for a window join only if the two time attributes are of one type, down to whether it may be null.
    const [a, b] = [left, right]
      .map(({ rows }) => views.of(rows))
      .map((view) =>
        hasWindowTime(view) ? view : views.add([views.through(view, grid.tumble(view.from))], { name: 'slotted' }),
      );
    const columns = new Map([...qualified(a, 'a'), ...qualified(b, 'b')].filter(isOwn));
    const tests = [
      'a.window_start = b.window_start AND a.window_end = b.window_end',
      ...left.keys.map((key, i) => `a.${textIn(a, key)} = b.${textIn(b, right.keys[i])}`),
      ...this.#tests(rest, columns).map(withoutNulls),
    ];
    const kind = plan.kind === 'join' ? 'JOIN' : 'LEFT JOIN';
    return {
      columns: columns.set(TIME, own('a.window_time')),
      from: `${grid.tumble(a.from)} AS a\n${kind} ${grid.tumble(b.from)} AS b\n  ON ${tests.join('\n  AND ')}`,
      where: [],
      computes: true,
      about: { name: 'joined', comment: 'Rows meet only those of their own instant.' },
    };
  }

  lookup(plan: AnyJoin, left: Block): Block {
    const { views } = this.#setting;
    const [, right] = plan.inputs;
    const lookup = right.kind === 'values' ? inlineLookup(plan) : undefined;
    const key = lookup?.key && new ExpressionWriter(this.#draft, left.columns).write(lookup.key);
    const { rows, found } = lookup
      ? inlineMatches(this.#setting, left, { ...lookup, key, columns: columnsOf(right) }, plan.kind === 'optional')
      : this.#tableMatches(plan, left);
    const rest = lookup?.rest ?? keysOf(plan).rest;
    if (plan.kind === 'join') {
      const matched = { ...rows, where: [...rows.where, ...(found === 'TRUE' ? [] : [found])] };
      if (conjuncts(rest).length === 0) return matched;
      const view = views.add([matched]);
      return { ...view, where: this.#tests(rest, view.columns) };
    }
    if (conjuncts(rest).length === 0) return rows;
    const view = views.add([rows]);
    const test = this.#tests(rest, view.columns).join(' AND ');
    const tested = columnsOf(right).map(({ name }): [string, Sql] => {
      const sql = view.columns.get(name) as Sql;
      return [name, { ...sql, value: undefined, text: `(CASE WHEN ${test} THEN ${sql.text} END)` }];
    });
    return changed(view, Object.fromEntries(tested));
  }

  /** With a column for each key. */
  #keyed(rows: Block, keys: readonly Expr[]): { rows: Block; keys: string[] } {
    const writer = new ExpressionWriter(this.#draft, rows.columns);
    const computed: Record<string, Sql> = {};
    const names = keys.map((key, i) => {
      const sql = keyOf(writer.write(key));
      if (key.kind === 'column' && sql.text === textIn(rows, key.name)) return key.name;
      computed[keyName(i)] = sql;
      return keyName(i);
    });
    return { rows: Object.keys(computed).length > 0 ? changed(rows, computed) : rows, keys: names };
  }

  /** A temporal join keeps the left rows' time attribute, and none of them once the watermark has passed. */
  #tableMatches(plan: AnyJoin, leftRows: Block): Matches {
    const { views } = this.#setting;
    const { leftKeys, rightKeys } = keysOf(plan);
    const { isSingle } = candidatesOf(plan);
    const table = this.#setting.table(plan.inputs[1]);
    // The planner would fold away a key that it can see to be constant.
    const keyless = (rows: Block): { rows: Block; keys: string[] } => ({
      rows: views.fenced(changed(rows, { [keyName(0)]: own('1') })),
      keys: [keyName(0)],
    });
    const left = leftKeys.length > 0 ? this.#keyed(leftRows, leftKeys) : keyless(leftRows);
    const right = rightKeys.length > 0 ? this.#keyed(views.of(table.rows), rightKeys) : keyless(table.rows);
    const rows = views.add([changed(right.rows, { [FOUND]: own('TRUE') })], { name: 'static' });
    const keys = [...new Set(right.keys)].map((name): [string, Sql] => [name, rows.columns.get(name) as Sql]);
    const keyList = keys.map(([, { text }]) => text).join(', ');
    const cells = [...rows.columns].filter((cell) => isOwn(cell) || cell[0] === FOUND);
    const gathered = own(`ARRAY_AGG(ROW(${cells.map(([, { text }]) => text).join(', ')}, 0))`);
    const grouped: Block = {
      columns: new Map([...keys, [MATCHES, gathered], [TIME, own('window_time')]]),
      from: table.grid.tumble(rows.from),
      where: [],
      tail: `GROUP BY ${keyList}, ${BY_WINDOW.join(', ')}`,
    };
    const byKey = isSingle ? rows : views.add([grouped], { name: 'gathered' });
    const partition = keys.map(([name]) => textIn(byKey, name)).join(', ');
    const numbered = `SELECT *, ROW_NUMBER() OVER (PARTITION BY ${partition} ORDER BY ${ROWTIME} DESC) AS _rank\nFROM ${byKey.from}`;
    const comment = 'Each key has one version, from before the first event.';
    const b = views.add([{ ...byKey, from: indented(numbered), where: ['_rank = 1'] }], { name: 'versions', comment });
    const a = views.of(left.rows);
    const on = left.keys.map((key, i) => `a.${textIn(a, key)} = b.${textIn(b, right.keys[i])}`).join(' AND ');
    const from = `${a.from} AS a\nLEFT JOIN ${b.from} FOR SYSTEM_TIME AS OF a.${ROWTIME} AS b ON ${on}`;
    const kept = qualified(a, 'a').filter(([name]) => leftRows.columns.has(name));
    const about = { name: 'matched', comment: 'Each row looks up its static rows.' };
    if (isSingle) {
      const columns = new Map([...kept, ...qualified(b, 'b').filter(isOwn)]);
      return { rows: { columns, from, where: [], computes: true, about }, found: `b.${textIn(b, FOUND)}` };
    }
    const columns = new Map([...kept, [MATCHES, own(`b.${textIn(b, MATCHES)}`)]]);
    const sets = views.add([{ columns, from, where: [] }], about);
    const names = cells.map((_, i) => `_cell${i + 1}`);
    const each = cells.map(([name, sql], i): [string, Sql] => [name, { ...sql, text: names[i] }]);
    const unnest = `UNNEST(a.${textIn(sets, MATCHES)}) AS m(${names.join(', ')}, _cell0)`;
    const spread = {
      ...changed(sets, { ...Object.fromEntries(each.filter(isOwn)), [MATCHES]: undefined }),
      from: `${sets.from} AS a\n${plan.kind === 'join' ? `CROSS JOIN ${unnest}` : `LEFT JOIN ${unnest} ON TRUE`}`,
      isTable: false,
      about: { name: 'spread' },
    };
    return { rows: spread, found: 'TRUE' };
  }
}
