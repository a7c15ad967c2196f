// Rows mean the same however their text is written.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadProject } from '../../src/runtime/project/project.js';
import { createDecoder, decodeBody, decodeObjects } from '../../src/sources/decode.js';
import { detectCsv } from '../../src/sources/detect/csv.js';
import { plainNumber, plainTime } from '../../src/sources/dialect.js';
import { parseZone } from '../../src/values/time.js';
import { writeProject } from '../support/project.js';
import { clock, decode, gathered, shapeOf } from './support.js';

const COLUMNS = { t: 'timestamp', größe: 'string', v: 'double', n: 'integer' } as const;
const two = (number) => String(number).padStart(2, '0');

function encoded(text, encoding) {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'windows-1252') return Buffer.from(text.replaceAll('€', '\x80'), 'latin1');
  const bytes = Buffer.from(`\uFEFF${text}`, 'utf16le');
  return encoding === 'utf-16le' ? bytes : bytes.swap16();
}

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  encoding: fc.constantFrom('utf-8', 'windows-1252', 'utf-16le', 'utf-16be'),
  skip: fc.nat(2),
  decimal: fc.constantFrom('.', ','),
  dates: fc.constantFrom('dmy', 'mdy', 'ymd'),
});
const row = fc.tuple(
  fc.nat(1e9),
  fc.constantFrom('a', 'Kühl; €', '😀,', ''),
  fc.integer({ min: -1e9, max: 1e9 }),
  fc.nat(1e7),
  fc.boolean(),
);

function written(rows, { separator, encoding, skip, decimal, dates }) {
  const cell = (text) => (text.includes(separator) ? `"${text}"` : text);
  const lines = rows.map(([seconds, word, cents, count, useGrouping]) => {
    const time = new Date(seconds * 1000);
    const [y, m, d] = [time.getUTCFullYear(), time.getUTCMonth() + 1, time.getUTCDate()];
    const date = { dmy: `${two(d)}.${two(m)}.${y}`, mdy: `${m}/${d}/${y}`, ymd: `${y}/${m}/${d}` }[dates];
    const numbers = [cents / 100, count].map((number) =>
      number.toLocaleString(decimal === ',' ? 'de' : 'en', { useGrouping }),
    );
    return [`${date} ${time.toISOString().slice(11, 19)}`, word, ...numbers].map(cell).join(separator);
  });
  const text = [...Array(skip).fill('A "title'), Object.keys(COLUMNS).join(separator), ...lines].join('\r\n');
  return encoded(`${text}\r\n`, encoding);
}

const fitting = (rows, { encoding }) => rows.filter(([, word]) => encoding !== 'windows-1252' || !word.includes('😀'));

describe('a dialect', () => {
  it('gives the values that were written, wherever the bytes are cut, and goes on from its mark', () => {
    const property = fc.property(dialects, fc.array(row), fc.integer({ min: 1, max: 300 }), (dialect, all, step) => {
      const rows = fitting(all, dialect);
      const [shape, bytes] = [shapeOf(COLUMNS, { time: 't', dialect }), written(rows, dialect)];
      const whole = decode(shape, 'csv', bytes, step);
      expect(whole.rows).toEqual(
        rows.map(([seconds, word, cents, count]) => [seconds * 1e6, word || null, cents / 100, count]),
      );
      expect(whole.lines).toEqual(rows.map((_, i) => dialect.skip + 2 + i));
      const [first, second] = [0, 1].map(() => createDecoder(shape, { name: 'rows', format: 'csv' }));
      const before = first.push(bytes.subarray(0, step));
      second.resume(first.mark);
      const after = second.end(bytes.subarray(Math.min(step, bytes.length) - first.mark.held));
      expect(gathered([before, after])).toEqual(whole);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('is detected', () => {
    const telling = [1e9 + 15 * 86_400, 'Kühl; €', 123_456, 7, true];
    const property = fc.property(dialects, fc.array(row, { minLength: 5 }), (dialect, rows) => {
      const found = detectCsv([written([telling, ...fitting(rows, dialect)], dialect)]);
      const { separator, encoding, header, decimal, dates } = found;
      expect({
        separator: separator.value,
        encoding,
        skip: header.line - 1,
        decimal: decimal.value,
        dates: dates.value,
      }).toEqual(dialect);
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  });

  it.each([
    ['1.234,5', '1234.5'],
    ['1 234', '1234'],
    [',5', '.5'],
    ['−1,5e3', '-1.5e3'],
    ...['21.5', '1.23,4', '0.123', '1.234 567', '1,2,3', ''].map((text) => [text, undefined]),
  ])('with a decimal comma reads %j as %j', (text, plain) => expect(plainNumber(text, ',')).toBe(plain));

  it.each([
    ['1.2.24 9:05 Uhr', 'dmy', '2024-02-01T09:05'],
    ['1/2/99 12:05 AM', 'mdy', '1999-01-02T00:05'],
    ['1. März 2024', 'mdy', '2024-03-01'],
    ['Oct 3, 2024 1:00:05 pm UTC', 'dmy', '2024-10-03T13:00:05Z'],
    ['2024020113', 'ymd', '2024-02-01T13:00:00'],
    ['2024-02-01T10:00:00+01:00', 'dmy', '2024-02-01T10:00:00+01:00'],
    ['1.2.2024 13:00 PM', 'dmy', undefined],
  ])('reads %s as %s', (text, order, plain) => expect(plainTime(text, order)).toBe(plain));

  it('joins a date and a time of day, in CSV and in objects, and takes no date alone', () => {
    const dialect = { separator: ';', dates: 'dmy', decimal: ',', clock: 'c', encoding: 'windows-1252' } as const;
    const shape = shapeOf(
      { d: 'timestamp', c: 'string', ü: 'double' },
      { time: 'd', dialect, zone: parseZone('Europe/Berlin') },
    );
    const body = Buffer.from('c;d;ü\n9:30;01.07.2024;1,5\n;;\n;02.07.2024;2\n');
    const objects = [{ d: '01.07.2024', c: '9:30', ü: 1.5 }, { d: '02.07.2024' }];
    for (const chunk of [decodeBody(shape, 'csv', body, clock), decodeObjects(shape, objects, clock)]) {
      const time = Date.parse('2024-07-01T07:30Z') * 1000;
      expect(gathered([chunk])).toMatchObject({
        rows: [[time, '9:30', 1.5]],
        times: [time],
        rejected: [expect.stringContaining('02.07.2024')],
      });
    }
  });

  it('counts when types are inferred', async () => {
    const yaml = 'tables: { t: { from: t.csv, separator: ";", decimal: ",", dates: dmy, skip: 1 } }';
    const project = await loadProject(
      writeProject({ 'ontide.yaml': yaml, 't.csv': 'Title\na;b;c\n1,5;1.000;31.01.2024\n' }),
    );
    expect(project.catalog.sources[0].columns.map(({ type }) => type)).toEqual(['double', 'integer', 'date']);
  });

  it.each([
    ['from: t.csv, separator: ab', 'cannot be a separator'],
    ['from: t.csv, decimal: comma', 'is no decimal mark'],
    ['from: t.csv, dates: DD.MM.YYYY', 'unknown order'],
    ['from: t.csv, encoding: ebcdic', 'unknown encoding'],
    ['from: t.csv, skip: -1', 'takes a number of lines'],
    ['from: t.csv, time: { column: d, clock: x }', 'unknown column x'],
    ['from: t.trace, decimal: ","', '"decimal" is not supported for the format trace'],
    ['from: "mqtt://127.0.0.1:1/a", columns: { v: double }, skip: 1', '"skip" is not supported for messages'],
  ])('refuses %s', async (settings, message) => {
    const files = { 't.csv': 'd,c\n2024-01-01,10:00\n', 't.trace': '1: a = 1\n' };
    await expect(
      loadProject(writeProject({ ...files, 'ontide.yaml': `streams: { s: { ${settings} } }` })),
    ).rejects.toThrow(message);
  });
});
