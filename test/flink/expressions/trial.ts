// Works many expressions out in one job and in process, and lists where the two differ.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileFunction } from '../../../src/engine/codegen/pipeline.js';
import { readCell, sqlTypeOf, writeCell } from '../../../src/flink/cells.js';
import type { Expr } from '../../../src/plan/expr.js';
import { argsOf, columnsIn, exprKey } from '../../../src/plan/expr.js';
import { Draft } from '../../../src/sql/write/draft.js';
import { ExpressionWriter } from '../../../src/sql/write/expressions.js';
import { factsOf, FLINK } from '../../../src/sql/write/flink/index.js';
import { heldHead, quoted } from '../../../src/sql/write/flink/literals.js';
import { batchOf, rowsOf } from '../../../src/values/batch.js';
import { fromTerm, lexical } from '../../../src/values/lexical.js';
import type { Term } from '../../../src/values/term.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { runScript } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { isBeyondLimits } from './limits.js';
import { POOLS } from './values.js';

export type Rows = readonly (readonly Value[])[];

const COLUMNS = new Map(
  POOLS.map(({ name, type, values, isKnown }) => [name, { text: name, type, ...(isKnown && factsOf(type, values)) }]),
);

export const writer = new ExpressionWriter(new Draft(FLINK), COLUMNS);

export function inProcess(expr: Expr, rows: Rows): Value[] {
  const layout = (columns) => ({ columns, notNull: new Set<string>() });
  const stages = [{ kind: 'project', outputs: [{ name: 'result', expr }] }] as const;
  const run = compileFunction(layout(POOLS), stages, layout([{ name: 'result', type: expr.type }]));
  return rowsOf(run(batchOf(rows, POOLS.length))).map(([value]) => value);
}

function cellOf(type: ValueType, value: Value): string | null {
  if (value === null) return null;
  if (type === 'term' && heldHead(value as Term) === 'D') return `D${fromTerm(value as Term).value}`;
  return type === 'decimal' ? lexical(type, value) : String(value);
}

function reading({ name, type }): string {
  if (type !== 'term') return `CAST(${name} AS ${sqlTypeOf(type)})`;
  const double = `'D' || CAST(CAST(SUBSTRING(${name}, 2) AS DOUBLE) AS STRING)`;
  return `CASE WHEN STARTSWITH(${name}, 'D') THEN ${double} ELSE ${name} END`;
}

/** The rows have `id`, `mask` and a time `at` too. Gives the cells of each result, the first of which is its id. */
export async function inFlink(
  rows: Rows,
  masks: string[],
  cells: string[],
  from: string,
): Promise<(string | null)[][]> {
  const lines = rows.map((row, id) => {
    const entries = POOLS.map(({ name, type }, i) => [name, cellOf(type, row[i])]);
    return JSON.stringify({ id, mask: masks[id], ...Object.fromEntries(entries) });
  });
  const folder = writeProject({ 'in.json': lines.join('\n'), 'out/.keep': '' });
  const at = (path: string) =>
    `('connector' = 'filesystem', 'format' = 'json', 'path' = ${quoted(join(folder, path))})`;
  const texts = (names: string[]) => names.map((name) => `${name} STRING`).join(', ');
  const time = "ts AS TO_TIMESTAMP_LTZ(MOD(id, 3), 3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR";
  const statements = [
    `CREATE TABLE cells (id INT, mask STRING, ${texts([...COLUMNS.keys()])}, ${time}) WITH ${at('in.json')}`,
    `CREATE VIEW given AS SELECT id, mask, ts, ${POOLS.map((pool) => `${reading(pool)} AS ${pool.name}`).join(', ')} FROM cells`,
    `CREATE TABLE results (${texts(cells.map((_, i) => `c${i}`))}) WITH ${at('out')}`,
    `INSERT INTO results SELECT ${cells.join(',\n')} FROM ${from}`,
  ];
  await runScript({ settings: { 'parallelism.default': '1' }, statements: statements.map((sql) => ({ sql })) });
  const files = readdirSync(join(folder, 'out')).filter((name) => name.startsWith('part'));
  const written = files.flatMap((name) =>
    readFileSync(join(folder, 'out', name), 'utf8')
      .split('\n')
      .filter(Boolean),
  );
  return written.map((line) => Object.values(JSON.parse(line)));
}

export function shown(value: Value | undefined): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

export function agrees(type: ValueType, cell: string | null, wanted: Value): boolean {
  // A decimal's text is a key, so it must be the canonical one.
  return type === 'decimal' ? cell === cellOf(type, wanted) : Object.is(readCell(type, cell), wanted);
}

/** Those for which the job may fail, as the manual says. */
function rowsBeyond(expr: Expr, rows: Rows): boolean[] {
  const args = argsOf(expr);
  if (args.length === 0) return rows.map(() => false);
  const below = args.map((arg) => rowsBeyond(arg, rows));
  const given = args.map((arg) => inProcess(arg, rows));
  return inProcess(expr, rows).map(
    (result, row) =>
      below.some((each) => each[row]) ||
      isBeyondLimits(
        expr,
        given.map((values) => values[row]),
        result,
      ),
  );
}

/** With `asTests`, each is written as a filter is. */
export async function differences(exprs: readonly Expr[], rows: Rows, asTests = false): Promise<string[]> {
  const beyond = exprs.map((expr) => rowsBeyond(expr, rows));
  const masks = rows.map((_, row) => beyond.map((each) => (each[row] ? 'x' : '.')).join(''));
  const cells = exprs.map((expr, i) => {
    const { text } = writer.write(expr, asTests);
    const cell = asTests ? `CASE WHEN ${text} THEN 'TRUE' ELSE 'FALSE' END` : writeCell(expr.type, text);
    return beyond[i].includes(true) ? `CASE WHEN SUBSTRING(mask, ${i + 1}, 1) = '.' THEN ${cell} END` : cell;
  });
  const results = await inFlink(rows, masks, ['CAST(id AS STRING)', ...cells], 'given');
  if (results.length !== rows.length) return [`${results.length} rows of ${rows.length}`];
  return exprs.flatMap((expr, i) => {
    const wanted = inProcess(expr, rows).map((value) => (asTests ? value === true : value));
    const faults = results.flatMap(([id, ...found]) => {
      const row = Number(id);
      if (beyond[i][row] || agrees(expr.type, found[i], wanted[row])) return [];
      const given = columnsIn(expr).map(({ name }) => shown(rows[row][POOLS.findIndex((pool) => pool.name === name)]));
      return `${given.join(', ')} gives ${shown(found[i])}, not ${shown(wanted[row])}`;
    });
    return faults.length > 0
      ? `${exprKey(expr)}: ${[...new Set(faults)].slice(0, 4).join('; ')} (${faults.length} rows)`
      : [];
  });
}
