import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ago, THE_INSTANT, ticks } from '../../src/plan/window.js';
import { reachOf, Timing } from '../../src/windows/timing.js';

const SECOND = 1e9;
const at = (text) => Date.parse(text) / 1000;
const iso = (time) => new Date(time * 1000).toISOString().replace(':00.000Z', 'Z');
const days = (count) => ({ months: 0, days: count, ticks: 0 });
const months = (count) => ({ months: count, days: 0, ticks: 0 });

const closed = fc.constantFrom('left', 'right', 'both');
const upTo = (max) => fc.integer({ min: 1, max });
const even = fc
  .record({ range: upTo(12), lag: fc.nat(5), step: upTo(7), origin: fc.integer({ min: -20, max: 20 }), closed })
  .map(({ range, lag, step, ...rest }) => ({
    from: ago(ticks(range + lag)),
    to: ago(ticks(lag)),
    step: ticks(step),
    ...rest,
  }));
const span = fc.oneof(upTo(40).map(days), upTo(14).map(months));
const calendar = fc.record({
  from: span.map(ago),
  to: fc.constant(THE_INSTANT),
  step: span,
  closed,
  origin: fc.option(fc.integer({ min: 0, max: 2e9 }), { nil: undefined }),
  zone: fc.constantFrom('Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe', '+05:30', undefined),
});

test.each([
  ['even steps', even, fc.integer({ min: -40, max: 40 })],
  ['a calendar', calendar, fc.integer({ min: -1e9, max: 2e9 })],
])('with %s, a row enters and leaves at the first instants at which the edges have passed it', (_, windows, times) => {
  const property = fc.property(windows, times, (window, time) => {
    const timing = new Timing(window, SECOND);
    const [latest, entry, exit] = [timing.latest(time), timing.entry(time), timing.exit(time)];
    expect(latest <= time && time < timing.next(time)).toBe(true);
    expect([timing.next(latest), timing.next(latest - 1)]).toEqual([timing.next(time), latest]);
    expect([timing.latest(entry), timing.latest(exit)]).toEqual([entry, exit]);
    expect(timing.end(entry - 1) <= time && time < timing.end(entry)).toBe(true);
    expect(timing.start(exit - 1) <= time && time < timing.start(exit)).toBe(true);
    expect(time - timing.start(time)).toBeLessThanOrEqual(reachOf(window, SECOND));
    if (window.origin !== undefined) expect(timing.latest(window.origin)).toBe(window.origin);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [
    'the day on which summer time starts',
    days(1),
    'Europe/Berlin',
    undefined,
    '2026-03-29T12:00Z',
    '2026-03-28T23:00Z',
    '2026-03-29T22:00Z',
  ],
  [
    'the day on which it ends',
    days(1),
    'Europe/Berlin',
    undefined,
    '2026-10-25T12:00Z',
    '2026-10-24T22:00Z',
    '2026-10-25T23:00Z',
  ],
  ['a week, from Monday', days(7), 'UTC', undefined, '2026-03-01T12:00Z', '2026-02-23T00:00Z', '2026-03-02T00:00Z'],
  [
    'a quarter',
    months(3),
    'America/New_York',
    undefined,
    '2026-02-10T00:00Z',
    '2026-01-01T05:00Z',
    '2026-04-01T04:00Z',
  ],
  [
    'a month from the 31st',
    months(1),
    undefined,
    '2026-01-31T06:00Z',
    '2026-02-10T00:00Z',
    '2026-01-31T06:00Z',
    '2026-02-28T06:00Z',
  ],
  [
    'a shift day',
    days(1),
    'Europe/Berlin',
    '2026-01-01T05:00Z',
    '2026-07-01T12:00Z',
    '2026-07-01T04:00Z',
    '2026-07-02T04:00Z',
  ],
])('a tumbling calendar window: %s', (_, step, zone, origin, time, start, end) => {
  const window = { from: ago(step), to: THE_INSTANT, step, closed: 'left', zone, origin: origin && at(origin) };
  const timing = new Timing(window, SECOND);
  const instant = timing.entry(at(time));
  expect([iso(timing.start(instant)), iso(instant)]).toEqual([start, end]);
});
