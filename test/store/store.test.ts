// What is written to a store is what is read from it.

import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openStore } from '../../src/store/open.js';
import type { Store, StoredAnswer, Write } from '../../src/store/store.js';
import { rowsOf } from '../../src/values/batch.js';
import { parseDecimal } from '../../src/values/decimal.js';
import { toInteger } from '../../src/values/integer.js';
import type { Value, ValueType } from '../../src/values/value.js';
import { newFolder, readRows, rowsWrite, streamOf } from '../support/store.js';
import type { Row } from '../support/store.js';

const folder = newFolder();
let store: Store;
beforeAll(async () => void (store = await openStore(folder)));
afterAll(() => store.close());

async function reopen(): Promise<void> {
  await store.close();
  store = await openStore(folder);
}

/** `{name}` stands for a column. */
async function select(stream: string, list: string, types: ValueType[], rest = ''): Promise<Value[][]> {
  const { database, from, columns } = await store.residenceOf(stream);
  const text = `SELECT ${list} FROM ${from} AS t ${rest}`.replace(/\{(\w+)\}/g, (_, name) => columns.get(name)!.sql);
  const rows: Value[][] = [];
  const statement = { text, parameters: [], columns: types.map((type) => ({ name: '', type })) };
  for await (const batch of database.query(statement)) rows.push(...rowsOf(batch));
  return rows;
}

async function readAnswers(query: string, after: number): Promise<StoredAnswer[]> {
  const answers: StoredAnswer[] = [];
  for await (const answer of store.answers(query, after)) answers.push(answer);
  return answers;
}

describe('values', () => {
  const near = [0n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 9n * 10n ** 18n, 2n ** 63n, 2n ** 64n, 2n ** 127n];
  const integers = fc.oneof(
    fc
      .tuple(fc.constantFrom(...near), fc.constantFrom(1n, -1n), fc.bigInt(-2n, 2n))
      .map(([n, s, d]) => toInteger(n * s + d)),
    fc.bigInt().map(toInteger),
  );
  const strings = fc.string({
    unit: fc.constantFrom('a', 'b', '\0', '\\', '"', "'", 'é', '😀', '\ud83d', '\ude00'),
    maxLength: 16,
  });
  const ARBITRARIES: Record<ValueType, fc.Arbitrary<Value>> = {
    integer: integers,
    timestamp: integers,
    decimal: fc.oneof(
      fc.stringMatching(/^-?\d{1,22}\.\d{1,22}$/).map((text) => parseDecimal(text)!),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    ),
    double: fc.oneof(
      fc.double().map((value) => value + 0),
      fc.constantFrom(NaN, Infinity, -Infinity),
    ),
    boolean: fc.boolean(),
    date: fc.constantFrom('0000-01-01', '1969-12-31', '2024-02-29', '9999-12-31', '-0044-03-15', '123456789-01-01'),
    string: fc.oneof(strings, fc.string()),
    geometry: strings,
    term: strings,
  };

  it.each(Object.keys(ARBITRARIES) as ValueType[])(
    'of type %s come back exactly, as rows and through SQL',
    async (type) => {
      const values = fc.sample(fc.option(ARBITRARIES[type]), { seed: 5, numRuns: 5000 });
      const rows = values.map((value, time): Row => [time, value]);
      await store.declare(streamOf(type, { v: type }));
      await Promise.all(
        [rows.slice(0, 1), rows.slice(1, 9), rows.slice(9)].map((some) => store.commit([rowsWrite(type, some)])),
      );
      expect(await readRows(store, type)).toEqual(rows);
      await reopen();
      expect(await readRows(store, type)).toEqual(rows);
      expect(await select(type, '{_time}, {v}', ['integer', type], 'ORDER BY 1')).toEqual(rows);
    },
  );

  it('make a column opaque only while it holds one that SQL cannot', async () => {
    const isOpaque = async () => (await store.residenceOf('prices')).columns.get('v')?.isOpaque;
    await store.declare(streamOf('prices', { v: 'decimal' }));
    await store.commit([
      rowsWrite('prices', [
        [2, 0.1],
        [3, 0.2],
        [4, null],
      ]),
    ]);
    expect([await isOpaque(), await select('prices', 'sum({v})', ['decimal'])]).toEqual([false, [[0.3]]]);
    await store.commit([rowsWrite('prices', [[1, 1e-30]], true)]);
    expect([await isOpaque(), await select('prices', 'count({v})', ['integer'])]).toEqual([true, [[3]]]);
    await store.commit([{ kind: 'dropRows', stream: 'prices', before: 2 }, rowsWrite('prices', [[5, 1]])]);
    expect([await isOpaque(), await select('prices', 'sum({v})', ['decimal'])]).toEqual([false, [[1.3]]]);
  });
});

describe('a stream', () => {
  it('may have any name, and so may its columns', async () => {
    const names = ['a', 'A', 'a"\'; --', '\ud800', '\ud801', 'time', 'arrival'];
    const columns = Object.fromEntries(names.map((name) => [name, 'integer'] as const));
    for (const name of names) await store.declare(streamOf(name, columns));
    const rowOf = (stream: number): Row => [0, ...names.map((_, column) => 10 * stream + column)];
    await store.commit(names.map((name, place) => rowsWrite(name, [rowOf(place)])));
    await reopen();
    for (const [place, name] of names.entries()) expect(await readRows(store, name)).toEqual([rowOf(place)]);
  });

  it('can gain, lose and reorder columns', async () => {
    await store.declare(streamOf('shape', { a: 'integer', b: 'string' }));
    await store.commit([rowsWrite('shape', [[1, 1, 'one']])]);
    await store.declare(streamOf('shape', { c: 'double', a: 'integer' }));
    await store.commit([rowsWrite('shape', [[2, 0.5, 2]])]);
    await reopen();
    await store.declare(streamOf('shape', { b: 'string', a: 'integer', c: 'double' }));
    expect(await readRows(store, 'shape')).toEqual([
      [1, 'one', 1, null],
      [2, null, 2, 0.5],
    ]);
  });

  it('cannot change a type or its time column until it is forgotten', async () => {
    await store.declare(streamOf('typed', { a: 'integer', b: 'integer' }, { time: 'a' }));
    const changed = streamOf('typed', { a: 'integer', b: 'string' }, { time: 'a' });
    await expect(store.declare(changed)).rejects.toMatchObject({
      message: 'stream typed: column b is stored as integer, and its type is now string',
      hint: expect.stringContaining('Declare it as integer'),
    });
    await expect(store.declare(streamOf('typed', { b: 'integer' }, { time: 'b' }))).rejects.toThrow(
      /time from column a/,
    );
    await store.commit([rowsWrite('typed', [[1, 1, 1]]), { kind: 'dropRows', stream: 'typed', before: Infinity }]);
    await store.declare(changed);
    expect(await readRows(store, 'typed')).toEqual([]);
  });

  it('gives SQL each key once', async () => {
    await store.declare(streamOf('keyed', { k: 'string', v: 'integer' }, { key: ['k', '_time'] }));
    await store.commit([
      rowsWrite('keyed', [[1, 'a', 1]]),
      rowsWrite(
        'keyed',
        [
          [1, 'a', 2],
          [1, 'b', 3],
          [1, 'b', 4],
          [0, 'a', 5],
        ],
        true,
      ),
    ]);
    expect(await select('keyed', '{v}', ['integer'], 'ORDER BY 1')).toEqual([[1], [3], [5]]);
  });

  it.each([
    ['nearly in order', (place: number, noise: number) => Math.floor(place / 7) + (noise % 50)],
    ['in reverse', (place: number) => 0 - place],
    ['all at a few times', (_: number, noise: number) => noise % 3],
    ['far apart', (place: number, noise: number) => (noise % 100 === 0 ? (noise - 5e5) * 1e10 : place)],
  ])('gives any range of rows that came %s', async (name, timeOf) => {
    const rows = fc
      .sample(fc.noBias(fc.nat(1e6)), { seed: 3, numRuns: 90_000 })
      .map((noise, place): Row => [timeOf(place, noise), place]);
    await store.declare(streamOf(name, { place: 'integer' }));
    await store.commit([rowsWrite(name, rows), rowsWrite(name, rows.slice(0, 5), true)]);
    const sorted = rows.toSorted(([a], [b]) => a - b);
    const [early, later] = [sorted[20_000][0], sorted[50_000][0]];
    for (const range of [
      {},
      { from: early, to: later },
      { to: later, last: 3000 },
      { from: later, to: later, last: 1 },
      { last: 0 },
    ]) {
      const { from = -Infinity, to = Infinity, last = Infinity } = range as Record<string, number>;
      const within = sorted.filter(([time]) => time >= from && time <= to);
      expect((await readRows(store, name, range)).join()).toBe(within.slice(Math.max(0, within.length - last)).join());
    }
    expect(await readRows(store, name, { isLate: true })).toEqual(rows.slice(0, 5).sort(([a], [b]) => a - b));
  });

  it('is read as it was at the start, and a read that a drop overtakes fails', async () => {
    await store.declare(streamOf('long', {}));
    void store.commit([
      rowsWrite(
        'long',
        Array.from({ length: 200_000 }, (_, time): Row => [time]),
      ),
    ]);
    const countWhile = async (write: Write): Promise<number> => {
      let count = 0;
      for await (const { size } of store.rows('long', { from: 0, to: Infinity })) {
        if (count === 0) await store.commit([write]);
        count += size;
      }
      return count;
    };
    expect(await countWhile(rowsWrite('long', [[300_000]]))).toBe(200_000);
    expect(await countWhile({ kind: 'dropRows', stream: 'long', before: 10 })).toBe(200_001);
    await expect(countWhile({ kind: 'dropRows', stream: 'long', before: 190_000 })).rejects.toThrow(/dropped while/);
  });
});

describe('answers and records', () => {
  it('come back whole, in order, for their own query', async () => {
    const sizes = [0, 1, 4000, 4001, 6_000_000, ...new Array<number>(3000).fill(30)];
    const answers = sizes.map((size, time) => ({
      time,
      version: time % 3,
      body: new Uint8Array(size).map((_, i) => i + time),
    }));
    await store.commit(
      answers.flatMap((answer) => ['q', 'Q'].map((query): Write => ({ kind: 'answer', query, answer }))),
    );
    const digest = (some: StoredAnswer[]): string =>
      some.map(({ time, version, body }) => [time, version, Buffer.from(body).toString('base64')]).join();
    expect(digest(await readAnswers('q', -Infinity)) === digest(answers)).toBe(true);
    await store.commit([{ kind: 'dropAnswers', query: 'q', before: 3000 }]);
    await reopen();
    expect(await readAnswers('q', 1)).toEqual(answers.slice(3000));
    expect(await readAnswers('Q', 2990)).toEqual(answers.slice(2991));
  });

  it('follow a map', async () => {
    const keys = fc.constantFrom('r/', 'r/a', 'r/A', 'r/a%', 'r/\0', 'r/😀', 'r/\ud83d', 'reserved', 'stream/x');
    const values = fc.option(fc.uint8Array({ maxLength: 20 }), { nil: undefined });
    const model = new Map<string, Uint8Array>();
    for (const [turn, changes] of fc.sample(fc.array(fc.tuple(keys, values)), { seed: 1, numRuns: 40 }).entries()) {
      void store.commit(changes.map(([key, value]) => ({ kind: 'record', key, value })));
      for (const [key, value] of changes) void (value ? model.set(key, value) : model.delete(key));
      if (turn % 15 === 0) await reopen();
      for (const prefix of ['', 'r/a', 'r/\ud83d']) {
        expect(await store.records(prefix)).toEqual(new Map([...model].filter(([key]) => key.startsWith(prefix))));
      }
    }
  });

  it('may be tens of megabytes', async () => {
    const value = Buffer.alloc(40_000_000, 'some text ');
    await store.commit([{ kind: 'record', key: 'large', value }]);
    await reopen();
    expect(value.equals((await store.records('large')).get('large')!)).toBe(true);
    await store.commit([{ kind: 'record', key: 'large' }]);
  });
});

describe('a failure', () => {
  it('undoes its commit and those behind it, and no other', async () => {
    const record = (key: string): Write => ({ kind: 'record', key: `f/${key}`, value: new Uint8Array(1) });
    const commits = [[record('before')], [record('with'), rowsWrite('undeclared', [[1]])], [record('behind')]];
    const outcomes = await Promise.allSettled(commits.map((writes) => store.commit(writes)));
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
    await store.commit([record('later')]);
    expect([...(await store.records('f/')).keys()]).toEqual(['f/before', 'f/later']);
  });

  it('of SQL is never taken for the end of its result, and SQL reaches no file', async () => {
    await store.declare(streamOf('none', {}));
    const failing = `(SELECT count(*) FROM range(3000000) r(i) WHERE CASE WHEN i = 2999999 THEN error('boom') END)`;
    await expect(select('none', `count(*) + ${failing}`, ['integer'])).rejects.toThrow(/boom/);
    const reading = `count(*), (SELECT content FROM read_text('${folder}/ontide-store.json'))`;
    await expect(select('none', reading, ['integer', 'string'])).rejects.toThrow(/disabled by configuration/);
  });

  it('to finish holds up no commit, and ends with its signal or with the store', async () => {
    await store.declare(streamOf('none', {}));
    const { database } = await store.residenceOf('none');
    const text = 'SELECT sum(hash(i)) FROM range(1000000000000000) r(i)';
    const statement = { text, parameters: [], columns: [{ name: 'n', type: 'integer' as const }] };
    const endless = (signal?: AbortSignal) => database.query(statement, signal)[Symbol.asyncIterator]().next();
    const stopping = new AbortController();
    const outcomes = Promise.allSettled([endless(), ...[1, 2, 3, 4].map(() => endless(stopping.signal))]);
    for (let time = 0; time < 5; time++) await store.commit([rowsWrite('none', [[time]])]);
    expect(await readRows(store, 'none')).toHaveLength(5);
    stopping.abort(new Error('enough'));
    await reopen();
    const reasons = (await outcomes).map((outcome) =>
      outcome.status === 'rejected' ? String(outcome.reason.message) : '',
    );
    expect(reasons).toEqual([expect.stringMatching(/closed/), 'enough', 'enough', 'enough', 'enough']);
  });
});
