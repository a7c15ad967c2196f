import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Backoff } from '../../src/waiting/backoff.js';
import { Gate } from '../../src/waiting/gate.js';
import { pause, unless } from '../../src/waiting/pause.js';

const HOUR = 3_600_000;

test('a signal ends every kind of wait', async () => {
  const stop = new AbortController();
  const { signal } = stop;
  const waits = Promise.allSettled([
    pause(HOUR, signal),
    new Backoff({ first: 1, longest: 1 }, signal).wait(HOUR),
    unless(signal, new Promise(() => undefined)),
    new Gate(0).enter(signal),
  ]);
  expect(await pause(1, signal)).toBe(true);
  stop.abort();
  expect(await waits).toMatchObject([
    { value: false },
    { status: 'fulfilled' },
    { status: 'rejected' },
    { status: 'rejected' },
  ]);
});

test('a gate lets callers in in order, and one that leaves twice frees one place', async () => {
  const gate = new Gate(1);
  const inside: string[] = [];
  const leave = await gate.enter();
  const [second] = ['second', 'third'].map((name) => gate.enter().finally(() => inside.push(name)));
  leave();
  leave();
  await nextTurn();
  expect(inside).toEqual(['second']);
  (await second)();
  await nextTurn();
  expect(inside).toEqual(['second', 'third']);
});
