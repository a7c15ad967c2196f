import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toInteger } from '../../src/values/integer.js';
import {
  formatDuration,
  formatTime,
  formatTimestamp,
  parseDuration,
  parseTime,
  parseTimestamp,
  parseZone,
  ticksToMicros,
} from '../../src/values/time.js';
import { SEED } from './arbitraries.js';

describe('timestamps', () => {
  it('agree with Date over ten thousand years', () => {
    const dates = fc.date({ min: new Date('0000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
    const property = fc.property(dates, (date) => {
      const micros = toInteger(BigInt(date.getTime()) * 1000n);
      expect(parseTimestamp(date.toISOString())).toBe(micros);
      expect(formatTimestamp(micros)).toBe(date.toISOString().replace(/\.?0*Z/, 'Z'));
    });
    fc.assert(property, { seed: SEED, numRuns: 3000 });
  });

  it.each([
    ['2026-06-01', 'UTC', '2026-06-01T00:00:00Z'],
    ['2026-06-01T08:00', '-03:30', '2026-06-01T11:30:00Z'],
    ['2026-06-01 08:00:00+0200', 'Asia/Tokyo', '2026-06-01T06:00:00Z'],
    ['2026-06-01T08:00:00.1234567-02:00', 'UTC', '2026-06-01T10:00:00.123456Z'],
    ['2026-12-31T24:00:00Z', 'UTC', '2027-01-01T00:00:00Z'],
    ['2026-10-25 02:30', 'Europe/Berlin', '2026-10-25T00:30:00Z'],
    ['2026-10-25 03:00', 'Europe/Berlin', '2026-10-25T02:00:00Z'],
    ['2026-03-29 02:30', 'Europe/Berlin', '2026-03-29T01:30:00Z'],
    ['2026-03-29 03:00', 'Europe/Berlin', '2026-03-29T01:00:00Z'],
    ['2026-11-01 01:30', 'America/New_York', '2026-11-01T05:30:00Z'],
    ['2011-12-30 12:00', 'Pacific/Apia', '2011-12-30T22:00:00Z'],
  ])('%s in %s is %s', (text, name, expected) => {
    const zone = parseZone(parseZone(name)!.name);
    expect(formatTimestamp(parseTimestamp(text, zone)!)).toBe(expected);
  });

  it.each([
    '',
    '2026-02-29',
    '2026-13-01',
    'abcd-01-01',
    '2026-01-01T',
    '2026-01-01T24:00:01',
    '2026-01-01T10:60',
    '2026-01-01T10:00:0',
    '2026-01-01T10:00:00.',
    '2026-01-01T10:00:00+2',
    '2026-01-01T10:00:00Z!',
  ])('refuse %j', (text) => {
    expect(parseTimestamp(text)).toBeUndefined();
  });

  it.each(['', 'Mars/Olympus', '+25:00', '__proto__'])('know no zone %j', (name) => {
    expect(parseZone(name)).toBeUndefined();
  });
});

describe('ticks', () => {
  it('round down, before the epoch too', () => {
    expect(parseTime('1969-12-31T23:59:59.5Z', 1e9)).toBe(-1);
    expect(parseTime('1970-01-01T00:02:59Z', 60e9)).toBe(2);
    expect(ticksToMicros(-1, 1)).toBe(-1);
  });

  it('keep nanoseconds, and refuse a time that overflows', () => {
    expect(formatTime(parseTime('1970-01-02T00:00:00.000000007Z', 1)!, 1)).toBe('1970-01-02T00:00:00.000000007Z');
    expect(parseTime('2026-01-01T00:00:00Z', 1)).toBeUndefined();
  });
});

describe('durations', () => {
  it.each([
    ['PT1M30S', 90_000_000_000n],
    ['PT0.001S', 1_000_000n],
    ['P1W', 604_800_000_000_000n],
    ['10 ms', 10_000_000n],
    ['1ns', 1n],
    ['1.5min', 90_000_000_000n],
  ])('read %s', (text, nanos) => {
    expect(parseDuration(text)).toBe(nanos);
  });

  it.each(['', '5', 'P', 'PT', 'P1M', 'P1Y', '1M', '-PT1S', '0.5ns', '5 parsecs'])('refuse %j', (text) => {
    expect(parseDuration(text)).toBeUndefined();
  });

  it('print in ISO 8601', () => {
    expect([0, 1, 90_000_000, 90_000_000_000].map((ticks) => formatDuration(ticks, 1000))).toEqual([
      'PT0S',
      'PT0.000001S',
      'PT1M30S',
      'P1DT1H',
    ]);
  });
});
