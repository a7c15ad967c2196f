// The reference is itself checked against answers worked out from the rules.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { evaluate } from './evaluate.js';
import type { Query, Scenario, Source, Window } from './scenario.js';
import { numberOf } from './terms.js';

interface Settings {
  readonly window?: Partial<Window>;
  readonly stream?: Partial<Source>;
  readonly operator?: Query['operator'];
}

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
    axioms: [{ kind: 'subPropertyOf', left: '<urn:reads>', right: '<urn:value>' }],
    query: {
      operator,
      windows: [{ name: '<urn:w>', stream: 's', range: 10, step: 10, ...window }],
      form: {
        kind: 'select',
        columns: [{ variable: '?sum', expression: 'SUM(?v)' }],
        where: [{ kind: 'window', name: '<urn:w>', where: [{ kind: 'text', text: '?o <urn:value> ?v' }] }],
        groupBy: [],
      },
    },
  };
  const answers = evaluate(scenario);
  return answers.flatMap(({ time, solutions }) => solutions.map((row) => `${numberOf(row['?sum'])}@${time}`)).join(' ');
}

describe('the reference evaluator', () => {
  it.each<[string, string, Settings, string]>([
    ['closes a window on the left', '1@0 2@10 4@30', {}, '1@10 2@20 0@30 4@40'],
    ['or on the right', '1@0 2@10 4@15', { window: { closed: 'RIGHT' } }, '1@0 2@10 4@20'],
    ['or at both ends', '1@0 2@10 4@15', { window: { closed: 'BOTH' } }, '1@0 3@10 6@20'],
    ['samples with a short range', '1@2 2@8', { window: { range: 3 } }, '2@10'],
    ['sorts a file', '1@12 2@3', {}, '2@10 1@20'],
    ['drops late rows', '1@2 2@13 4@8 8@16 16@9', { stream: { lateness: 5 } }, '5@10 10@20'],
    ['drops duplicates', '1@2 2@2', { stream: { key: ['t'] } }, '1@10'],
    ['holds a triple once', '1@2 1@2 2@2', {}, '3@10'],
    ['gives what was added', '1@1 1@11 2@21', { operator: 'ISTREAM' }, '1@10 2@30'],
    ['gives what was removed', '1@1 1@11 2@21', { operator: 'DSTREAM' }, '1@30'],
  ])('%s', (_, rows, settings, expected) => {
    expect(sums(rows, settings)).toBe(expected);
  });

  it('imports nothing of the product, even by way of another folder', () => {
    for (const file of readdirSync(import.meta.dirname)) {
      expect(readFileSync(join(import.meta.dirname, file), 'utf8'), file).not.toMatch(/from '(\.\.|ontide)/);
    }
  });
});
