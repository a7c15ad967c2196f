import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Chunk } from '../../src/sources/chunk.js';
import { decodeBody, decodeObjects } from '../../src/sources/decode.js';
import { parseJson, parseJsonAsSpelled } from '../../src/languages/json.js';
import { COLUMN_TYPES } from '../../src/values/value.js';
import { clock, decode, gathered, shapeOf } from './support.js';

const shape = shapeOf({ id: 'string', v: 'double' });
const at = (line: number, column: number, code = 'syntax'): Error =>
  expect.objectContaining({ code, location: expect.objectContaining({ line, column }) });

describe('the JSON parser', () => {
  it('agrees with JSON.parse', () => {
    const property = fc.property(fc.json(), (text) => {
      expect(JSON.stringify(parseJsonAsSpelled({ name: 'm', text }))).toBe(JSON.stringify(JSON.parse(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each([
    ['{"a": 1,\n "b": }', 2, 7],
    ['[1] x', 1, 5],
    ['"\\x"', 1, 2],
    ['', 1, 1],
    ['['.repeat(500), 1, 501],
  ])('says where text %# is broken', (text, line, column) => {
    expect(() => parseJson({ name: 'm', text })).toThrow(at(line, column));
  });

  it('says where a text passes the limit of nesting', () => {
    expect(() => parseJson({ name: 'm', text: '['.repeat(600) })).toThrow(at(1, 501, 'limit'));
  });
});

describe('JSON rows', () => {
  it('are the same as NDJSON and as an array, wherever the bytes are cut', () => {
    const id = fc.string({ unit: fc.constantFrom(...'a"\\{}[],\n°') });
    const objects = fc.array(fc.record({ id, v: fc.integer(), other: fc.jsonValue({ maxDepth: 2 }) }));
    const property = fc.property(objects, fc.integer({ min: 1, max: 40 }), (rows, step) => {
      const expected = rows.map((row) => [row.id, row.v]);
      const lines = rows.map((row) => JSON.stringify(row));
      expect(decode(shape, 'ndjson', `\uFEFF${lines.join('\r\n')}`, step).rows).toEqual(expected);
      expect(decode(shape, 'json', `\uFEFF${JSON.stringify(rows, null, 1)}`, step).rows).toEqual(expected);
    });
    fc.assert(property, { seed: 2 });
  });

  it.each(['json', 'ndjson'] as const)('keep every digit in %s', (format) => {
    const exact = shapeOf({ id: 'integer', d: 'decimal', t: 'integer' }, { time: 't', timeUnit: 1 });
    const text = '{"id":9007199254740993,"d":0.12345678901234567891,"t":1700000000123456999}';
    expect(decode(exact, format, text)).toMatchObject({
      rows: [[9007199254740993n, '0.12345678901234567891', 1700000000123456999n]],
      times: [1700000000123456],
    });
  });

  it('take a number in any notation, and a string that parses', () => {
    const text = '{"n":1e21,"d":1.5e-7}\n{"n":2.0,"d":"2.50"}\n{"n":2.5}';
    expect(decode(shapeOf({ n: 'integer', d: 'decimal' }), 'ndjson', text)).toMatchObject({
      rows: [
        [10n ** 21n, 1.5e-7],
        [2, 2.5],
      ],
      rejected: ['3: "2.5" in column n is not an integer'],
    });
  });

  it('lose only the value of a missing key, whatever its name', () => {
    const text = '{"__proto__":"p","v":null}\n{"constructor":"c","v":1.0000000000000000,"__proto__":"q"}';
    expect(
      decode(shapeOf({ ['__proto__']: 'string', constructor: 'string' as const, v: 'double' }), 'ndjson', text).rows,
    ).toEqual([
      ['p', null, null],
      ['q', 'c', 1],
    ]);
  });

  it('go on after a bad line', () => {
    const text = Buffer.from('\xef\xbb\xbf{"id":\n\n[1]\n{"v":{}}\n{"id":"\xff"}\n{"id":"a"}\n', 'latin1');
    expect(decode(shape, 'ndjson', text)).toMatchObject({
      lines: [6],
      rejected: [
        '1: the row is not valid JSON: expected a value but found the end at column 7: {"id":',
        '3: the row is not an object: […]',
        '4: "{…}" in column v is not a double',
        '5: the row is not UTF-8: {"id":"\uFFFD"}',
      ],
    });
  });

  it.each([
    ['[{"v":1},\n {"v":}]', 2, 7],
    ['[{"v":1}', 1, 9],
    ['[{"v":1},]', 1, 10],
    ['{"v":1}\n{"v":2}', 2, 1],
    ['5', 1, 1],
  ])('are refused from the broken document %j', (text, line, column) => {
    expect(() => decode(shape, 'json', text, 3)).toThrow(at(line, column));
  });

  it('are numbered by line, or by place in a body of one line', () => {
    const lines = (text: string): number[] =>
      gathered([decodeBody(shape, 'json', Buffer.from(text), clock) as Chunk]).lines;
    expect(lines('[\n{},\n7,\n{}]')).toEqual([2, 4]);
    expect(lines('[{},7,{}]')).toEqual([1, 3]);
  });
});

it('takes a Date and a bigint from a library call', () => {
  const timed = shapeOf({ t: 'timestamp', n: 'integer' }, { time: 't' });
  const objects = [{ t: new Date(5), n: 7n }, { t: new Date(NaN) }, { t: 5 }, null];
  expect(gathered([decodeObjects(timed, objects, clock)])).toMatchObject({
    rows: [[5000, 7]],
    times: [5000],
    rejected: [
      '2: "Invalid Date" in column t is not a timestamp',
      '3: "5" in column t is not a timestamp',
      '4: the row is not an object: null',
    ],
  });
});

describe('a column named by a path', () => {
  const nested = shapeOf({ 'a.b': 'integer', 'v[1]': 'integer', 'v[0].c.d': 'integer', 'a.length': 'integer' });

  it.each([
    ['{"a":{"b":1},"v":[{"c":{"d":3}},2]}', [1, 2, 3, null]],
    ['{"a":{"b":1},"a.b":5,"v[1]":6,"v":[{"c.d":7},2]}', [5, 6, 7, null]],
    ['{"a":[1],"v":{"1":2}}', [null, null, null, null]],
    ['{"a":null,"v":"text"}', [null, null, null, null]],
  ])('reads into nested values, unless a key has its very name: %s', (text, row) => {
    for (const format of ['json', 'ndjson'] as const) expect(decode(nested, format, text).rows).toEqual([row]);
  });
});

it('lines of NDJSON that share a layout give what each would give alone', () => {
  const value = fc.constantFrom(
    ...['1', '-0', '-0.0', '20.0', '0.10', '-2.5', '1e2', '01', '1.', '9007199254740993', '0.1234567890123456789'],
    ...['null', 'true', 'nul', '[1]', '{"c":2}', '""', '"7"', '"é"', '"a\\"b"', '"\t"', '"t"', '"-0"'],
    ...['"2026-03-01T10:00:01Z"', '"2026-03-01T10:00:02.5Z"', '"2026-03-01"'],
  );
  const line = fc.tuple(value, value, value, fc.nat(9)).map(([t, a, b, kind]) => {
    const usual = `{"t": ${kind < 5 ? kind : t},"n":{"a":${a}},"x":${b}}`;
    return [`{"x":${b},"t":${t},"t":3}\r`, `${usual} x`][kind - 8] ?? usual;
  });
  const types = fc.constantFrom(...COLUMN_TYPES);
  const times = fc.constantFrom('integer', 'double', 'decimal', 'timestamp' as const);
  const property = fc.property(fc.array(line, { minLength: 80, maxLength: 120 }), times, types, (lines, t, a) => {
    const shape = shapeOf({ t, 'n.a': a, missing: 'string' }, { time: 't' });
    expect(decode(shape, 'ndjson', lines.join('\n'))).toEqual(decode(shape, 'ndjson', lines.join('\n'), 100));
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});
