import { describe, expect, it } from 'vitest';
import type { Expr } from '../../../src/plan/expr.js';
import { call, constant } from '../../../src/plan/expr.js';
import { XSD } from '../../../src/values/vocabulary.js';
import { diceFor } from '../../sql/write/agreement.js';
import { IS_SHORT, LACKS_FLINK } from '../../support/flink.js';
import { CALLS } from './calls.js';
import { aggregate, AGGREGATES, groupDifferences, TERM_AGGREGATES } from './groups.js';
import { randomExpr, TYPES } from './random.js';
import { differences, inFlink, writer } from './trial.js';
import * as V from './values.js';

const SEED = Number(process.env.FLINK_SEED ?? 1);
/** The length of the SQL of one job. Flink plans two small jobs sooner than one of twice the size. */
const JOB_SIZE = 15_000;

const rows = V.randomRows(diceFor(SEED), IS_SHORT ? 200 : 1000);

async function allDifferences(exprs: readonly Expr[], asTests = false): Promise<string[]> {
  const jobs: Expr[][] = [];
  let size = Infinity;
  for (const expr of exprs) {
    const { length } = writer.write(expr).text;
    if ((size += length) > JOB_SIZE) [size] = [length, jobs.push([])];
    jobs.at(-1)!.push(expr);
  }
  const found: string[] = [];
  for (const job of jobs) found.push(...(await differences(job, rows, asTests)));
  return found;
}

describe.skipIf(LACKS_FLINK)('Flink gives the values that we give', () => {
  it.runIf(IS_SHORT)('for some of each kind of call', async () => {
    const small = Object.values(CALLS).map((exprs) => exprs.filter((expr) => writer.write(expr).text.length < 400));
    const exprs = small.flatMap((each) => diceFor(SEED).some(8, 8, each));
    expect(await differences(exprs, rows)).toEqual([]);
  });

  it.skipIf(IS_SHORT).each(Object.keys(CALLS))('for %s', async (name) => {
    expect(await allDifferences(CALLS[name])).toEqual([]);
  });

  it.skipIf(IS_SHORT)('for random expressions', async () => {
    const dice = diceFor(SEED);
    expect(await allDifferences(dice.list(100, 100, () => randomExpr(dice, dice.pick(TYPES), 3)))).toEqual([]);
  });

  it.skipIf(IS_SHORT)('for filters', async () => {
    const dice = diceFor(SEED);
    const simple = CALLS.comparisons.filter(({ type }) => type === 'boolean');
    const tests = dice.list(60, 60, () => randomExpr(dice, 'boolean', 3));
    expect(await allDifferences([...simple, ...tests], true)).toEqual([]);
  });

  it('for aggregates', async () => {
    expect(await groupDifferences(IS_SHORT ? diceFor(SEED).some(12, 12, AGGREGATES) : AGGREGATES, rows)).toEqual([]);
  });

  it.skipIf(IS_SHORT)('for aggregates of mixed terms', async () => {
    expect(await groupDifferences(TERM_AGGREGATES, rows)).toEqual([]);
  });
});

describe.skipIf(LACKS_FLINK || IS_SHORT)('a value that Flink cannot hold fails the job', () => {
  const [[integer], [decimal], [double]] = [V.INTEGER, V.DECIMAL, V.DOUBLE];

  it.each([
    ['an integer', call('+', integer, constant('integer', 1)), /9223372036854775808/],
    ['a product', call('>', call('*', ...V.INTEGER), constant('integer', 0)), /\d{19}/],
    ['an opposite', call('abs', integer), /9223372036854775808/],
    ['a quotient', call('sql:divide', ...V.INTEGER), /9223372036854775808/],
    ['the whole of a decimal', call(`${XSD}integer`, call('*', decimal, constant('integer', 1000))), /\d{20}/],
    ['a decimal', call('*', decimal, decimal), /a_decimal_needs_more_than_38_digits/],
    [
      'a decimal that is compared',
      call('>', call('*', decimal, decimal), decimal),
      /a decimal needs more than 38 digits/,
    ],
    ['the digits of a double', call('str', double), /shortest digits/],
    ['a cast', call('bound', call(`${XSD}integer`, double)), /an integer is beyond 64 bits/],
  ])('%s', async (_, expr, reason) => {
    const cell = `CAST(${writer.write(expr).text} AS STRING)`;
    await expect(inFlink(rows, [], [cell], 'given').then(({ length }) => length)).rejects.toThrow(reason);
  });

  it('a sum', async () => {
    await expect(groupDifferences([aggregate('sum', [integer])], rows)).rejects.toThrow(/a sum is beyond 64 bits/);
  });
});
