// The generated loop over ordinary rows, against the splitter that takes a cell at a time.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CellCache } from '../../src/sources/cell-cache.js';
import { createDecoder, createTimeDecoder } from '../../src/sources/decode.js';
import type { ColumnType } from '../../src/values/value.js';
import { clock, decode, gathered, shapeOf } from './support.js';

const NUMBERS = ['0', '7', '-1', '-0', '007', '12.50', '-3.', '-0.0', '999999999', '2147483648', '9007199254740993'];
const USUAL = {
  integer: NUMBERS,
  decimal: NUMBERS,
  double: [...NUMBERS, 'NaN', '1e3', '-999'],
  string: ['a', 'abcd', 'abcde', 'a\0', 'a b\v', 'kühl', 'x'.repeat(70)],
  boolean: ['true', '0'],
  date: ['2026-03-01', '2026-03-02'],
  timestamp: ['2026-03-01T10:00:00Z', '2026-03-01T10:00:01.5Z', '9999-03-01T10:00:00Z'],
} satisfies Partial<Record<ColumnType, string[]>>;
const ODD = ['', '-', '.', '"', '"7"', '"a""b"', '"a\nb"', 'a"b', '7,7', '7\t7', '\n', '\r'];

const TYPES = Object.keys(USUAL) as (keyof typeof USUAL)[];
const timeType = fc.constantFrom<keyof typeof USUAL>('integer', 'double', 'timestamp', 'date');

const inputs = fc
  .tuple(
    fc.array(fc.constantFrom(...TYPES), { maxLength: 2 }),
    timeType,
    fc.array(fc.constantFrom(...TYPES), { maxLength: 2 }),
  )
  .chain(([before, time, after]) => {
    const types = [...before, time, ...after];
    const cells = types.map((type) =>
      fc.oneof({ arbitrary: fc.constantFrom(...USUAL[type]), weight: 9 }, fc.constantFrom(...ODD)),
    );
    return fc.record({
      types: fc.constant(types),
      time: fc.constant(before.length),
      unread: fc.nat(6),
      rows: fc.array(fc.tuple(fc.tuple(...cells), fc.boolean()), { minLength: 20, maxLength: 40 }),
      format: fc.constantFrom('csv' as const, 'tsv' as const),
      eol: fc.constantFrom('\n', '\r\n', '\r'),
      nulls: fc.constantFrom([''], [], ['a', '-999']),
    });
  })
  .map(({ types, time, unread, rows, format, eol, nulls }) => {
    const names = types.map((_, i) => `c${i}`);
    for (const [i, [row, repeats]] of rows.entries()) if (repeats && i > 0) row[time] = rows[i - 1][0][time];
    const lines = [names, ...rows.map(([row]) => row)].map((row) => row.join(format === 'csv' ? ',' : '\t'));
    const read = types.flatMap((type, i) => (i === unread && i !== time ? [] : [[names[i], type] as const]));
    const settings = { time: names[time], nulls, tick: 1e6, timeUnit: 1e6 };
    return { columns: Object.fromEntries(read), settings, format, bytes: Buffer.from(lines.join(eol)) };
  });

describe('runs of CSV rows', () => {
  it('give the rows, times, lines and faults that single cells give', () => {
    const property = fc.property(inputs, ({ columns, settings, format, bytes }) => {
      // A source with a column that its file lacks has no runs.
      const wider = shapeOf({ ...columns, lacking: 'string' }, settings);
      const plain = gathered([createDecoder(wider, { name: 'rows', format, lacks: ['lacking'] }, clock).end(bytes)]);
      const rows = plain.rows.map((row) => row.slice(0, -1));
      expect(decode(shapeOf(columns, settings), format, bytes)).toEqual({ ...plain, rows });
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('give a first pass the times that reading every row gives', () => {
    const property = fc.property(inputs, ({ columns, settings, format, bytes }) => {
      const file = { name: 'rows', format, bytes: { kind: 'file', path: 'rows' } } as const;
      const chunk = createTimeDecoder(shapeOf(columns, settings), file, false).end(bytes);
      const { times } = decode(shapeOf({ [settings.time]: columns[settings.time] }, settings), format, bytes);
      expect('rows' in chunk && new Set(chunk.rows.times)).toEqual(new Set(times));
    });
    fc.assert(property, { seed: 2, numRuns: 400 });
  });

  it('are not needed for a very wide row', () => {
    const cells = Array.from({ length: 300 }, (_, i) => i);
    const shape = shapeOf(Object.fromEntries(cells.map((i) => [`c${i}`, 'integer'])), { header: false });
    expect(decode(shape, 'csv', `${cells.join()}\n${cells.join()}`).rows).toEqual([cells, cells]);
  });
});

describe('the cache of cells', () => {
  it('knows a cell by its own bytes, whatever follows them', () => {
    const cell = fc.string({ unit: fc.constantFrom('a', '\0'), maxLength: 9 });
    const cache = new CellCache<string>();
    for (const [text, after] of fc.sample(fc.tuple(cell, cell), { seed: 3, numRuns: 3000 })) {
      const bytes = Buffer.from(`,${text}${after}....`);
      if (cache.get(bytes, 1, 1 + text.length) === undefined) cache.add(bytes, 1, 1 + text.length, text);
      expect(cache.get(bytes, 1, 1 + text.length) ?? text).toBe(text);
    }
  });
});
