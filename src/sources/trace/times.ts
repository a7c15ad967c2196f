// The times of a trace that are more than digits, and the units that it may count them in.

import { parseFraction } from '../event-time.js';

const NANOS = new Map([
  ['ns', 1],
  ['us', 1e3],
  ['µs', 1e3],
  ['μs', 1e3],
  ['ms', 1e6],
  ['s', 1e9],
  ['min', 60e9],
  ['h', 3600e9],
  ['d', 86_400e9],
]);
const TIME = /^(-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\s*(\p{L}*)$/u;
/** A time that needs more has no end, as a third has none. */
const MOST_PLACES = 30;

/** The nanoseconds in `ms`, `10 ms` and the like. */
export function readTimeUnit(text: string): number | undefined {
  const [, count = '1', word = ''] = /^(\d+(?:\.\d+)?)?\s*(\p{L}+)$/u.exec(text.trim()) ?? [];
  const nanos = NANOS.has(word) ? timeInUnits(count + word, 1) : undefined;
  return typeof nanos === 'number' && nanos > 0 ? nanos : undefined;
}

function numeralOf(numerator: bigint, denominator: bigint): number | string | undefined {
  for (let places = 0, scaled = numerator; places <= MOST_PLACES; places++, scaled *= 10n) {
    if (scaled % denominator !== 0n) continue;
    const whole = scaled / denominator;
    if (places === 0) return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);
    const digits = String(whole < 0n ? -whole : whole).padStart(places + 1, '0');
    return `${whole < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`;
  }
  return undefined;
}

/** A number of units, or of the unit that it names, as `1500ms` does. It is a safe integer, or the shortest numeral. */
export function timeInUnits(text: string, unit: number | 'any' | undefined): number | string | { problem: string } {
  const [, numeral = '', word] = TIME.exec(text) ?? [];
  const fraction = parseFraction(numeral);
  const own = NANOS.get(word);
  if (!fraction || (word !== '' && own === undefined)) return { problem: `${JSON.stringify(text)} is not a time` };
  let { numerator, denominator } = fraction;
  if (own !== undefined) {
    // In a unit that is not yet known, it may be any fraction.
    if (unit === 'any') return '0.5';
    if (unit === undefined) return { problem: `the time ${text} has a unit, but the trace has none` };
    numerator *= BigInt(own);
    denominator *= BigInt(unit);
  }
  return numeralOf(numerator, denominator) ?? { problem: `${text} cannot be counted in the unit of the trace` };
}
