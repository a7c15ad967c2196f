import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SEED } from '../values/arbitraries.js';
import { RandomSql } from './random-queries.js';
import { run, table } from './support.js';

const number = fc.integer({ min: -1, max: 3 });
const cell = fc.option(number, { freq: 4 });
const rows = fc.array(fc.tuple(cell, cell), { maxLength: 5 });
const keyedRows = fc.uniqueArray(fc.tuple(number, cell), { selector: ([key]) => key });
const rolls = fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat())));
const TYPES = { a: 'integer', b: 'integer' } as const;

it('random queries give the rows that nested loops give', () => {
  const property = fc.property(fc.record({ t: rows, u: rows, k: keyedRows }), rolls, (tables, stream) => {
    const query = new RandomSql(tables, (sides) => stream.next().value % sides).query(2);
    const project = [
      table('t', TYPES, tables.t),
      table('u', TYPES, tables.u),
      table('k', TYPES, tables.k, { key: ['a'] }),
    ];
    const expected = query.value({}).map((row) => row.map(String).join());
    expect(run(query.text, project), query.text).toEqual(expected.sort());
  });
  fc.assert(property, { seed: SEED, numRuns: 300, endOnFailure: true });
}, 60_000);

it('LIKE matches as the same regular expression does', () => {
  const text = (...characters: string[]) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
  const property = fc.property(fc.array(fc.tuple(text('a', 'b', '😀'), text('a', 'b', '😀', '%', '_'))), (pairs) => {
    const expected = pairs.filter(([text, pattern]) =>
      new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'u').test(text),
    );
    const project = [table('t', { text: 'string', pattern: 'string' }, pairs)];
    expect(run('SELECT * FROM t WHERE text LIKE pattern', project)).toEqual(expected.map(String).sort());
  });
  fc.assert(property, { seed: SEED });
});
