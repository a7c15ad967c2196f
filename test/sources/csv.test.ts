import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Chunk } from '../../src/sources/chunk.js';
import { decodeBody } from '../../src/sources/decode.js';
import { parseValue } from '../../src/values/lexical.js';
import { parseTime, parseZone } from '../../src/values/time.js';
import { clock, decode, shapeOf } from './support.js';

const readings = shapeOf({ t: 'integer', id: 'string', v: 'double' }, { time: 't', key: ['id', 't'], timeUnit: 1e9 });
const textOver = (units: string, maxLength: number): fc.Arbitrary<string> =>
  fc.string({ unit: fc.constantFrom(...units), maxLength });

describe('CSV', () => {
  it('splits as csv-parse does, wherever the bytes are cut', () => {
    const cell = fc.tuple(textOver('ab1 ,"\n\t°😀', 5), fc.boolean());
    const isFilled = (row) => row.some(([text, quote]) => quote || text.trim() !== '');
    const table = fc.array(fc.tuple(cell, cell, cell).filter(isFilled), { maxLength: 20 });
    const property = fc.property(
      table,
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('csv', 'tsv'),
      fc.tuple(fc.boolean(), fc.boolean(), fc.integer({ min: 1, max: 200 })),
      (rows, eol, format, [bom, lastEol, step]) => {
        const delimiter = format === 'csv' ? ',' : '\t';
        const spell = ([text, quote]: [string, boolean]): string =>
          quote || /[",\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
        const lines = [['a', 'b', 'c'], ...rows.map((row) => row.map(spell))].map((row) => row.join(delimiter));
        const text = (bom ? '\uFEFF' : '') + lines.join(eol) + (lastEol ? eol : '');
        const decoded = decode(shapeOf({ a: 'string', b: 'string', c: 'string' }, { nulls: [] }), format, text, step);
        expect(decoded.rows).toEqual(parse(text, { bom: true, delimiter, from: 2 }));
        expect(decoded.lines).toEqual(
          rows.map(
            (_, i) =>
              lines
                .slice(0, i + 1)
                .join('\n')
                .split('\n').length + 1,
          ),
        );
      },
    );
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('gives the same rows and faults for any bytes, however they are cut', () => {
    const property = fc.property(textOver('1111,,,"\n\n\r.a', 80), fc.integer({ min: 1, max: 9 }), (body, step) => {
      expect(decode(readings, 'csv', `t,id,v\n${body}`, step)).toEqual(decode(readings, 'csv', `t,id,v\n${body}`));
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });

  it.each(['integer', 'decimal', 'double'] as const)('reads a %s from bytes as it would from text', (type) => {
    const numeral = fc.oneof(fc.stringMatching(/^-?\d{1,18}(\.\d{0,18})?$/), textOver('0019.-+e', 7));
    const property = fc.property(fc.array(fc.tuple(numeral, fc.boolean())), (cells) => {
      const text = `v,w\n${cells.map(([cell, quote]) => (quote ? `"${cell}",w\n` : `${cell},w\n`)).join('')}`;
      const values = cells.map(([cell]) => (/^-{0,3}$/.test(cell) ? null : parseValue(type, cell)));
      fc.pre(!cells.some(([cell]) => /\..*\./.test(cell) || (type === 'integer' && /\.0+$/.test(cell))));
      expect(decode(shapeOf({ v: type }), 'csv', text).rows.flat()).toEqual(values.filter((v) => v !== undefined));
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('reads timestamps from bytes as it would from text', () => {
    const zone = parseZone('Europe/Berlin');
    const stamp = fc.stringMatching(/^(2026-10-25T02|1969-12-31 23):59:[056][09](\.\d{0,8})?(Z|\+02:00|\+02|x)?$/);
    const property = fc.property(fc.array(stamp, { size: 'medium' }), fc.constantFrom(1, 1e3, 1e9), (stamps, tick) => {
      const decoded = decode(shapeOf({ t: 'timestamp' }, { time: 't', zone, tick }), 'csv', `t\n${stamps.join('\n')}`);
      const good = stamps.filter((text) => parseTime(text, tick, zone) !== undefined);
      expect(decoded.times).toEqual(good.map((text) => parseTime(text, tick, zone)));
      expect(decoded.rows.flat()).toEqual(good.map((text) => parseValue('timestamp', text, zone)));
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it.each([
    ['decimal', 1e9, '1700000000.123456789', 1700000000123456],
    ['double', 1e9, '1700000000.9999999999', 1700000000999999],
    ['double', 1e9, '1.000001', 1000001],
    ['double', 1e9, '1.5e3', 1500000000],
    ['double', 1e9, '-0.0000005', -1],
    ['integer', 1, '1700000000123456789', 1700000000123456],
    ['integer', 1, '-1', -1],
    ['integer', undefined, '7', 7],
    ['date', undefined, '1970-01-02', 86400e6],
  ] as const)('takes a %s time in units of %s ns, %s, for tick %d', (type, timeUnit, text, ticks) => {
    expect(decode(shapeOf({ t: type }, { time: 't', timeUnit }), 'csv', `t\n${text}\n${text}`).times).toEqual([
      ticks,
      ticks,
    ]);
  });

  it('sets bad rows aside and reads on', () => {
    const text = 't,id,v\n1,a,x\n2,a\n3,a,1,1\n,a,1\n5,,1\n99999999999,a,1\n\n7,\xff,1\n8,a,\n';
    expect(decode(readings, 'csv', Buffer.from(`\xef\xbb\xbf${text}`, 'latin1'))).toEqual({
      rows: [[8, 'a', null]],
      times: [8e6],
      lines: [10],
      rejected: [
        '2: "x" in column v is not a double',
        '3: the row has 2 cells instead of 3',
        '4: the row has 4 cells instead of 3',
        '5: the row has no value in its time column t',
        '6: the row has no value in its key column id',
        '7: "99999999999" in column t is out of range for an event time',
        '9: "\uFFFD" in column id is not UTF-8',
      ],
    });
  });

  it.each(['2,b,1\n3,c,1\n', '2,"b",1\n3,c,1\n'])('loses only its own line to an unclosed quote', (rest) => {
    const { lines, rejected } = decode(readings, 'csv', `t,id,v\n1,"a,1\n${rest}`);
    expect(lines).toEqual([3, 4]);
    expect(rejected).toEqual(['2: the row has a quote that is not closed at the end of its cell: "a,1']);
  });

  it('takes the markers of a missing value from the source', () => {
    const read = (nulls: string[]): unknown =>
      decode(
        shapeOf({ s: 'string', n: 'double' }, { nulls }),
        'csv',
        's,n,x\n,,x\n"",-999,x\nNA,-999.0,x\n',
      ).rows.flat();
    expect(read([''])).toEqual([null, null, null, -999, 'NA', -999]);
    expect(read([])).toEqual(['', null, '', -999, 'NA', -999]);
    expect(read(['NA', '-999'])).toEqual(['', null, '', null, null, -999]);
  });

  it('tells apart more strings than its cache holds', () => {
    const ids = Array.from({ length: 60_000 }, (_, i) => `id${(i * 7919) % 25_000}`);
    expect(decode(shapeOf({ id: 'string' }), 'csv', `id\n${ids.join('\n')}`).rows.join()).toBe(ids.join());
  });

  it('finds columns by the header, and holds numbers unboxed even after a rejected row', () => {
    const { rows } = decodeBody(readings, 'csv', Buffer.from('v,extra,id,t\n,x,,1\n2.5,x,a,2'), clock) as Chunk;
    expect(rows.vectors).toEqual([Float64Array.of(2), ['a'], Float64Array.of(2.5)]);
  });

  it('takes columns by position without a header, and stamps rows that have no time', () => {
    const shape = shapeOf({ id: 'string', v: 'integer' }, { header: false });
    expect(decode(shape, 'csv', 'a,1\n')).toMatchObject({ rows: [['a', 1]], times: [42], lines: [1] });
  });

  it.each([
    ['t,id\n', 'the header has no column v'],
    ['t,id,v,v\n', 'the header names column v twice'],
  ])('refuses a faulty header', (text, message) => {
    expect(() => decode(readings, 'csv', text)).toThrow(message);
  });
});
