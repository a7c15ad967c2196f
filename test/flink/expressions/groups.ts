// Works aggregates out over small groups, in one job and in process, and lists where the two differ.

import { accumulatorFor } from '../../../src/engine/accumulators/choose.js';
import { writeCell } from '../../../src/flink/cells.js';
import type { Expr } from '../../../src/plan/expr.js';
import { call, constant, exprKey } from '../../../src/plan/expr.js';
import type { AggregateCall, AggregateFunction } from '../../../src/plan/plan.js';
import { aggregateOf } from '../../../src/sql/write/flink/index.js';
import type { Rows } from './trial.js';
import { agrees, inFlink, inProcess, shown, writer } from './trial.js';
import * as V from './values.js';

const GROUP_SIZE = 5;

export function aggregate(fn: AggregateFunction, args: Expr[], options: Partial<AggregateCall> = {}): AggregateCall {
  const type = fn === 'count' ? 'integer' : fn === 'groupConcat' ? 'string' : args[0].type;
  return { name: fn, type, fn, args, distinct: false, ...options };
}

const ANY = [V.TEXT, V.INTEGER, V.DECIMAL, V.DOUBLE, V.DYADIC, V.BOOLEAN, V.TIME, V.DATE, V.TEXT_TERM].map(
  ([pool]) => pool,
);
const [[small, other], [dyadic], [truth]] = [V.SMALL, V.DYADIC, V.BOOLEAN];
const mixed = call('if', truth, small, call('if', V.BOOLEAN[1], dyadic, constant('decimal', -0.25)));
const eighths = call('/', small, constant('integer', 8));
const sometimes = (value: Expr) => call('if', call('>', other, constant('integer', 1)), value, constant('term', null));
/** Some of its zeros are negative in Flink. */
const signed = call('*', V.DOUBLE[0], constant('double', 0));

export const AGGREGATES: readonly AggregateCall[] = [
  ...[false, true].flatMap((distinct) => [
    ...[[], [signed], [V.TEXT[0]], [small, truth], [signed, V.TEXT_TERM[0]]].map((args) =>
      aggregate('count', args, { distinct }),
    ),
    ...[small, dyadic, signed, eighths, sometimes(small), sometimes(eighths)].map((arg) =>
      aggregate('sum', [arg], { distinct }),
    ),
    aggregate('groupConcat', [V.TEXT[0]], { distinct, separator: ", '$1%" }),
    aggregate('groupConcat', [sometimes(small)], { distinct }),
  ]),
  aggregate(
    'sum',
    [V.DECIMAL[0]].map((arg) => call('if', call('<', arg, constant('decimal', 1e6)), arg, constant('decimal', 0))),
  ),
  ...[...ANY, sometimes(V.DOUBLE[0])].flatMap((arg) => [aggregate('min', [arg]), aggregate('max', [arg])]),
  aggregate('groupConcat', [V.TEXT_TERM[0]], { separator: '' }),
  ...[V.TEXT[0], V.DOUBLE[0]].flatMap((arg) => [aggregate('first', [arg, small]), aggregate('last', [arg, V.TIME[0]])]),
  ...[0, 0.5, 0.9, 1].map((fraction) => aggregate('percentile', [V.DOUBLE[0]], { fraction })),
  aggregate('percentile', [sometimes(dyadic)], { fraction: 0.25, distinct: true }),
  aggregate('percentile', [dyadic], { fraction: 0.3, order: [{ descending: true, nullsFirst: true }] }),
  aggregate('percentileDisc', [V.TEXT[0]], { fraction: 0.5 }),
];

export const TERM_AGGREGATES: readonly AggregateCall[] = [
  aggregate('sum', [mixed]),
  aggregate('max', [mixed]),
  aggregate('min', [V.NUMBER_TERM[0]]),
];

/** The window is merged from three slices. */
export async function groupDifferences(calls: readonly AggregateCall[], rows: Rows): Promise<string[]> {
  const args = calls.map(({ args }, i) => args.map((arg, j) => ({ sql: writer.write(arg), name: `a${i}_${j}` })));
  const cells = calls.map((each, i) => {
    const columns = args[i].map(({ sql, name }) => ({ ...sql, text: name }));
    return writeCell(each.type, aggregateOf(each, columns).text);
  });
  const list = args.flat().map(({ sql, name }) => `, ${sql.text} AS ${name}`);
  const hop = "TABLE(HOP(TABLE given, DESCRIPTOR(ts), INTERVAL '0.001' SECOND, INTERVAL '0.003' SECOND))";
  const from = `(SELECT id / ${GROUP_SIZE} AS part, window_start, window_end ${list.join('')} FROM ${hop})
    GROUP BY part, window_start, window_end HAVING COUNT(*) = ${GROUP_SIZE}`;
  const results = await inFlink(rows, [], ['CAST(part AS STRING)', ...cells], from);
  const size = rows.length / GROUP_SIZE;
  if (results.length !== size) return [`${results.length} groups of ${size}`];
  return calls.flatMap((each, i) => {
    const vectors = each.args.map((arg) => inProcess(arg, rows));
    const accumulator = accumulatorFor(each, 'never');
    accumulator.reserve(size);
    accumulator.update(
      Int32Array.from(rows, (_, row) => row / GROUP_SIZE),
      vectors,
      1,
    );
    const faults = results.flatMap(([id, ...found]) => {
      const [group, wanted] = [Number(id), accumulator.result(Number(id))];
      const given = vectors.map((values) => values.slice(group * GROUP_SIZE, (group + 1) * GROUP_SIZE).map(shown));
      return agrees(each.type, found[i], wanted)
        ? []
        : `${given.join(' and ')} gives ${shown(found[i])}, not ${shown(wanted)}`;
    });
    const name = `${each.fn}(${each.distinct ? 'DISTINCT ' : ''}${each.args.map(exprKey)})`;
    return faults.length > 0 ? `${name}: ${faults.slice(0, 3).join('; ')} (${faults.length} groups)` : [];
  });
}
