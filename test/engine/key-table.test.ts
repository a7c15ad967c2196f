import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashRows } from '../../src/engine/state/hash.js';
import { ABSENT, keyTable } from '../../src/engine/state/key-table.js';
import { batchOf } from '../../src/values/batch.js';
import type { Value } from '../../src/values/value.js';

const value = fc.oneof(
  fc.integer({ min: -3, max: 60 }),
  fc.constantFrom(null, true, false, NaN, 0.5, Infinity, 2 ** 18, 2 ** 40, 2n ** 60n, '', '1', 'a', 'ä'),
);
const spell = (key) => key.map((part) => `${typeof part} ${part}`).join();

test.each([0, 1, 2, 3])('keys of %i columns have one id each, and ids are used again', (width) => {
  const key = fc.array(value, { minLength: width, maxLength: width });
  const step = fc.record({ add: fc.array(key, { maxLength: 40 }), remove: fc.array(key, { maxLength: 40 }) });
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const table = keyTable(width);
    const model = new Map();
    let most = 0;
    for (const { add, remove } of steps) {
      table.intern(batchOf(add, width).vectors, add.length).forEach((id, row) => {
        expect(id).toBe(model.get(spell(add[row])) ?? id);
        expect(spell(table.keys.map((column) => column[id]))).toBe(spell(add[row]));
        model.set(spell(add[row]), id);
      });
      expect(new Set(model.values()).size).toBe(model.size);
      expect(table.limit).toBe((most = Math.max(most, model.size)));
      for (const gone of [...remove, ...add.slice(0, 5)]) {
        expect(table.find(gone)).toBe(model.get(spell(gone)) ?? ABSENT);
        if (model.has(spell(gone))) table.remove(model.get(spell(gone)));
        model.delete(spell(gone));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([1, 2, 4])('thousands of keys of %i columns keep their ids through changes of layout', (width) => {
  let seed = width;
  const below = (limit: number): number => (seed = (seed * 48271) % 2147483647) % limit;
  const small = (): Value => below(Math.ceil(3000 ** (1 / width)));
  const wide = (): Value => [small(), NaN, 0.5, -1, 2 ** 40 + below(9)][below(5)];
  const mixed = (): Value => [small(), null, `${below(9)}`][below(3)];
  for (const rounds of [
    [small, small, wide, wide, mixed, small],
    [small, mixed, wide, small],
  ]) {
    const table = keyTable(width);
    const model = new Map<string, number>();
    const add = (value: () => Value): Value[][] => {
      const rows = Array.from({ length: 1500 }, () => Array.from({ length: width }, value));
      const { vectors } = batchOf(rows, width);
      const packed = value === mixed ? vectors : vectors.map((vector) => Float64Array.from(vector as number[]));
      const ids = table.intern(packed, rows.length);
      rows.forEach((row, i) => model.set(spell(row), model.get(spell(row)) ?? ids[i]));
      expect([...ids].join()).toBe(rows.map((row) => model.get(spell(row))).join());
      expect([...ids].map((id) => spell(table.keys.map((column) => column[id]))).join()).toBe(rows.map(spell).join());
      expect(new Set(model.values()).size).toBe(model.size);
      return rows;
    };
    for (const value of rounds.slice(0, 2)) {
      add(value);
      expect([...model.values()].every((id, i) => id === i)).toBe(true);
      table.clear();
      model.clear();
    }
    for (const value of rounds) {
      const rows = add(value);
      for (const row of rows.slice(0, 500)) {
        if (model.has(spell(row))) table.remove(model.get(spell(row)) as number);
        model.delete(spell(row));
      }
      const expected = rows.map((row) => model.get(spell(row)) ?? ABSENT).join();
      expect(rows.map((row) => table.find(row)).join()).toBe(expected);
      expect(table.findAll(batchOf(rows, width).vectors, rows.length).join()).toBe(expected);
    }
  }
});

test('keys with the same hash are told apart', () => {
  const size = 200_000;
  let seed = 1;
  const vectors = [0, 1].map(() => new Float64Array(size).map(() => (seed = (seed * 48271) % 2147483647)));
  const hashes = new Int32Array(size);
  hashRows(vectors, hashes, 0, size);
  expect(new Set(hashes).size).toBeLessThan(size);
  const table = keyTable(2);
  for (const given of [vectors, vectors.map((vector) => [...vector])]) {
    expect(table.intern(given, size).every((id, row) => id === row)).toBe(true);
    expect(table.findAll(given, size).every((id, row) => id === row)).toBe(true);
  }
});

test('a cleared table has none of its text, in whatever order that comes again', () => {
  const pane = fc.array(fc.constantFrom<Value>('a', 'b', 'c', 'd', 'a', 'b', null, 1), { maxLength: 5 });
  const property = fc.property(fc.array(fc.array(pane, { maxLength: 2 }), { maxLength: 8 }), pane, (panes, last) => {
    const table = keyTable(1);
    let seen: Value[] = [];
    const add = (values: Value[]): void => {
      seen = [...new Set([...seen, ...values])];
      expect([...table.intern([values], values.length)]).toEqual(values.map((value) => seen.indexOf(value)));
      expect(['a', 'b', 'c', 1].map((value) => table.find([value]))).toEqual(
        ['a', 'b', 'c', 1].map((value) => seen.indexOf(value)),
      );
    };
    for (const batches of panes) {
      batches.forEach(add);
      table.clear();
      seen = [];
    }
    add(['a']);
    table.remove(0);
    seen = [];
    add(last);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test.each([1, 3, 7, 1000])('whole numbers that rise by %i are found again, however large they grow', (stride) => {
  for (const first of [0, 150_000, 2 ** 18 - 5]) {
    const table = keyTable(1);
    const batches = [];
    for (let from = first; from < 2 ** 19; from += 4000 * stride) {
      const keys = new Float64Array(4000).map((_, row) => from + row * stride);
      const ids = table.intern([keys], keys.length);
      expect(table.findAll([keys], keys.length).every((id, row) => id === ids[row])).toBe(true);
      table.remove(ids[0]);
      batches.push({ keys, ids });
    }
    for (const { keys, ids } of batches) {
      expect(table.findAll([keys], keys.length).every((id, row) => id === (row > 0 ? ids[row] : ABSENT))).toBe(true);
    }
  }
});
