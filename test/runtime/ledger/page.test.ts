import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { entriesOf, PageWriter, timeOfPageBefore, type Entry } from '../../../src/runtime/ledger/page.js';
import { batchOf, rowsOf } from '../../../src/values/batch.js';
import type { Column, Value } from '../../../src/values/value.js';

const codeUnits = fc.array(fc.nat(0xffff), { maxLength: 6 }).map((units) => String.fromCharCode(...units));
const value = fc.oneof(
  fc.constantFrom<Value>(null, true, false, -0, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 'x'.repeat(10_000)),
  fc.double(),
  fc.maxSafeInteger(),
  fc.bigInt(),
  codeUnits,
  codeUnits.map((text) => `<http://example.org/${text}`),
);

const COLUMNS: Column[] = [
  { name: 'sensor', type: 'term' },
  { name: 'v', type: 'double' },
];

function entry(time: number, rows: Value[][], columns = COLUMNS): Entry {
  return { kind: 'answer', time, columns, rows: batchOf(rows, columns.length) };
}

const plain = ({ rows, ...rest }: Entry): object => ({ ...rest, rows: rowsOf(rows) });

describe('a page of answers', () => {
  it('gives back every value as it was', () => {
    const rows = fc.array(fc.tuple(value, value), { maxLength: 8 });
    fc.assert(
      fc.property(fc.array(fc.tuple(rows, fc.boolean()), { minLength: 1, maxLength: 5 }), (answers) => {
        const entries = answers.map(([some, isAlike], at) =>
          entry(at * 1e15 - 2e15, some, isAlike ? COLUMNS : [...COLUMNS].reverse()),
        );
        const writer = new PageWriter(-Infinity);
        for (const each of entries) writer.add(each, 1);
        expect([...entriesOf(writer.take())].map(plain)).toEqual(entries.map(plain));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('takes a few bytes for an IRI that is like the one above', () => {
    const rows = Array.from({ length: 1000 }, (_, at) => [`<http://example.org/plant#sensor${at}`, at + 0.5]);
    const writer = new PageWriter(-Infinity);
    writer.add(entry(1, rows), 1);
    expect(writer.take().body.length).toBeLessThan(13 * rows.length);
  });

  it('keeps its layout, which later releases have to read', () => {
    const writer = new PageWriter(5);
    writer.add(
      entry(10, [
        ['<ab', 1.5],
        ['<ac', -2],
        ['<ac', null],
        [true, 7n],
      ]),
      3,
    );
    const page = writer.take();
    expect([page.time, page.version, timeOfPageBefore(page)]).toEqual([10, 3, 5]);
    expect(Buffer.from(page.body).toString('hex')).toBe(
      '010505' +
        '00020673656e736f72047465726d017606646f75626c65' +
        '01050a04' +
        '10033c61621201630702' +
        '03000000000000f83f060200040137',
    );
  });
});
