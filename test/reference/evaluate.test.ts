// The reference is itself checked against answers worked out from the rules.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { evaluate } from './evaluate.js';
import { type Extent, type Query, SECOND, type Scenario, type Source, type Window } from './scenario.js';
import { numberOf } from './terms.js';

interface Settings {
  readonly window?: Partial<Window>;
  readonly stream?: Partial<Source>;
  readonly operator?: Query['operator'];
}

const sliding = (range: number, lag?: number): Extent => ({ kind: 'sliding', range, lag });
const fixed = (from: number, to?: number): Extent => ({ kind: 'fixed', from: from * SECOND, to: to && to * SECOND });
const stepless = (extent: Extent, rest?: Partial<Window>): Settings => ({
  window: { extent, step: undefined, ...rest },
});
const UNBOUNDED: Extent = { kind: 'unbounded' };

const secondsAt = (time: string): number => Date.parse(time) / 1000;

/** Rows and answers are like `5@1`, the value 5 at second 1. The query needs the axiom. */
function sums(rows: string, { window, stream, operator = 'RSTREAM' }: Settings = {}): string {
  const scenario: Scenario = {
    sources: [
      {
        kind: 'stream',
        name: 's',
        format: 'csv',
        columns: { t: 'integer', v: 'integer' },
        rows: rows.split(' ').map((row) => ({ v: Number(row.split('@')[0]), t: Number(row.split('@')[1]) })),
        ...stream,
      },
    ],
    maps: [
      {
        name: 'readings',
        source: 's',
        subject: { kind: 'template', text: 'urn:o{t}', termType: 'IRI' },
        classes: [],
        pairs: [
          {
            predicate: { kind: 'constant', term: '<urn:reads>' },
            object: { kind: 'column', text: 'v', termType: 'Literal' },
          },
        ],
      },
    ],
    data: [],
    graphs: [],
    axioms: [{ kind: 'subPropertyOf', left: '<urn:reads>', right: '<urn:value>' }],
    query: {
      operator,
      windows: [{ name: '<urn:w>', stream: 's', extent: sliding(10), step: 10, ...window }],
      form: {
        kind: 'select',
        columns: [{ variable: '?sum', expression: 'SUM(?v)' }],
        where: [
          { kind: 'WINDOW', name: '<urn:w>', where: [{ kind: 'triples', triples: [['?o', '<urn:value>', '?v']] }] },
        ],
        groupBy: [],
      },
    },
  };
  const answers = evaluate(scenario);
  return answers
    .flatMap(({ time, solutions }) => solutions.map((row) => `${numberOf(row['?sum'])}@${time / SECOND}`))
    .join(' ');
}

describe('the reference evaluator', () => {
  it.each<[string, string, Settings, string]>([
    ['closes a window on the left', '1@0 2@10 4@30', {}, '1@10 2@20 0@30 4@40'],
    ['or on the right', '1@0 2@10 4@15', { window: { closed: 'RIGHT' } }, '1@0 2@10 4@20'],
    ['or at both ends', '1@0 2@10 4@15', { window: { closed: 'BOTH' } }, '1@0 3@10 6@20'],
    ['samples with a short range', '1@2 2@8', { window: { extent: sliding(3) } }, '2@10'],
    ['sorts a file', '1@12 2@3', {}, '2@10 1@20'],
    ['drops late rows', '1@2 2@13 4@8 8@16 16@9', { stream: { lateness: 5 } }, '5@10 10@20'],
    ['drops duplicates', '1@2 2@2', { stream: { key: ['t'] } }, '1@10'],
    ['holds a triple once', '1@2 1@2 2@2', {}, '3@10'],
    ['gives what was added', '1@1 1@11 2@21', { operator: 'ISTREAM' }, '1@10 2@30'],
    ['gives what was removed', '1@1 1@11 2@21', { operator: 'DSTREAM' }, '1@30'],
    ['speaks at each change without a step', '1@1 2@3 4@9', stepless(sliding(5)), '1@1 3@3 2@6 0@8 4@9'],
    ['holds the rows of NOW', '1@1 2@1 4@3', stepless({ kind: 'now' }), '3@1 4@3'],
    ['sees NOW empty', '1@1 4@3', { ...stepless({ kind: 'now' }), operator: 'ISTREAM' }, '1@1 0@1.000001 4@3'],
    ['grows', '1@1 2@30', stepless(UNBOUNDED), '1@1 3@30'],
    ['grows from a time on', '1@1 2@5 4@6', stepless(fixed(5)), '2@5 6@6'],
    ['answers once for a fixed stretch', '1@1 2@5 4@8', stepless(fixed(5, 8)), '2@8'],
    ['lags', '1@1 2@11 4@21', { window: { extent: sliding(10, 10) } }, '1@20 2@30'],
    ['counts steps from an origin', '1@1 2@4', { window: { origin: 3 * SECOND } }, '1@3 2@13'],
    ['counts rows by arrival', '1@1 2@1 4@1 8@2', stepless(UNBOUNDED, { rows: 2 }), '6@1 12@2'],
    [
      'counts in partitions',
      '1@1 2@2 1@3',
      stepless(UNBOUNDED, { rows: 1, partitionBy: '<urn:value>' }),
      '1@1 3@2 3@3',
    ],
    [
      'selects before it counts',
      '2@1 1@2 4@3',
      stepless(UNBOUNDED, {
        rows: 1,
        where: [
          { kind: 'triples', triples: [['?o', '?p', '?v']] },
          { kind: 'filter', condition: '?v > 1' },
        ],
      }),
      '2@1 4@3',
    ],
  ])('%s', (_, rows, settings, expected) => {
    expect(sums(rows, settings)).toBe(expected);
  });

  it.each([
    ['a day', 'days', 1, '2026-03-29T22:00:00Z'],
    ['a week', 'days', 7, '2026-03-29T22:00:00Z'],
    ['a month', 'months', 1, '2026-03-31T22:00:00Z'],
  ] as const)('ends %s at midnight in a zone', (_, unit, step, end) => {
    const window = { extent: sliding(step), step, calendar: { unit, zone: 'Europe/Berlin' } };
    expect(sums(`1@${secondsAt('2026-03-28T23:00:00Z')}`, { window })).toBe(`1@${secondsAt(end)}`);
  });

  it('imports nothing of the product, even by way of another folder', () => {
    const folder = import.meta.dirname;
    for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.ts'))) {
      const imported = readFileSync(join(folder, file), 'utf8').match(/(?<=from ')\.[^']*/g) ?? [];
      for (const path of imported) expect(join(folder, file, '..', path), file).toContain(folder);
    }
  });
});
