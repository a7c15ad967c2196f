// The soak's verdicts can go either way. `npm run soak` is the soak itself.

import { describe, expect, it } from 'vitest';
import { randomFrom } from '../crash/script.js';
import { FRESH } from './queries.js';
import { iso } from './rows.js';
import { digestOf, rowOf, Subscription, type Message } from './subscription.js';
import { growth } from './trend.js';

describe('growth', () => {
  const random = randomFrom(1);
  const restless = Array.from({ length: 120 }, (_, i) => 1000 + (i % 7) * 10 + random(10) + (i % 31 === 0 ? 900 : 0));

  it('is not taken from a sawtooth or from spikes', () => {
    expect(Math.abs(growth(restless))).toBeLessThan(70);
  });

  it('is found in a leak, steady or by doublings', () => {
    expect(growth(restless.map((value, i) => value + 2 * i))).toBeGreaterThan(170);
    expect(growth(restless.map((value, i) => value + 2 ** Math.ceil(Math.log2(2 * (i + 60)))))).toBeGreaterThan(170);
    expect(growth([5, 6, 7, 8])).toBe(3);
  });
});

describe('a subscriber', () => {
  const rows = (values: string) => [...values].map((value) => ({ v: { value } }));
  const at = (second: number, type: string, rest = {}): Message => ({
    type,
    time: iso(second * 1000),
    version: 1,
    ...rest,
  });
  const results = (second: number, values: string): Message => at(second, 'results', { bindings: rows(values) });
  const change = (second: number, added: string, removed: string): Message =>
    at(second, 'changes', { added: rows(added), removed: rows(removed) });
  const due = new Map(['ab', 'b'].map((values, i) => [(i + 1) * 1000, digestOf(rows(values).map(rowOf))]));

  function compare(mode: Subscription['mode'], ...messages: Message[]): number {
    const subscription = new Subscription(FRESH, 0, false, mode);
    for (const message of [...messages, at(4, 'progress')]) subscription.hear(message);
    return subscription.compare(due, () => 1, 4000);
  }

  it('passes with the answers that are due, in any order of rows', () => {
    expect(compare('results', results(1, 'ba'), results(2, 'b'))).toBe(2);
    expect(compare('changes', results(0, 'c'), change(1, 'ab', 'c'), change(2, '', 'a'), change(3, '', 'b'))).toBe(3);
  });

  it.each([
    ['a wrong row', 'results', [results(1, 'ac'), results(2, 'b')], /got 2 rows.*the replay 2 rows/],
    ['a gap', 'results', [results(2, 'b')], /got 0 rows/],
    ['a repeat', 'results', [results(1, 'ab'), results(1, 'ab'), results(2, 'b')], /after/],
    ['an extra answer', 'results', [results(1, 'ab'), results(2, 'b'), results(3, 'b')], /the replay 0 rows/],
    ['another version', 'results', [results(1, 'ab'), { ...results(2, 'b'), version: 2 }], /version 2/],
    ['an error', 'results', [{ type: 'error', code: 'limit' }], /limit/],
    ['a lost change', 'changes', [results(1, 'ab'), change(2, '', 'a')], /the replay 0 rows/],
    ['a change that does not apply', 'changes', [results(1, 'ab'), change(2, '', 'c')], /lacks/],
  ] as const)('fails with %s', (_, mode, messages, fault) => {
    expect(() => compare(mode, ...messages)).toThrow(fault);
  });
});
