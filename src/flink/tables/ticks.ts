// From the time column to ticks, exactly and rounded down, and from ticks to Flink's milliseconds.

import type { Tick } from '../../values/time.js';
import { plus } from './ddl.js';
import type { Count } from './timestamps.js';

const NANOS_IN_MILLI = 1e6;
const MOST_TICKS = 2n ** 53n;
const LARGEST_BIGINT = 2n ** 63n - 1n;

/** One `unit` is `times / over` of the other. Both are in nanoseconds. */
export function ratioOf(unit: number, other: number): [times: number, over: number] {
  let [common, rest] = [unit, other];
  while (rest !== 0) [common, rest] = [rest, common % rest];
  return [unit / common, other / common];
}

function multiplied(sql: string, factor: number): string {
  return factor === 1 ? sql : `${sql} * ${factor}`;
}

/** Flink's division rounds towards zero. */
function floored(sql: string, divisor: number, mayBeNegative: boolean): string {
  if (divisor === 1) return sql;
  return `(${sql}) / ${divisor}${mayBeNegative ? ` - CASE WHEN MOD(${sql}, ${divisor}) < 0 THEN 1 ELSE 0 END` : ''}`;
}

/** From the digits of a decimal or a double, since a DOUBLE may lie on the other side of a tick. */
export function countOfNumeral(text: string): Count {
  const number = String.raw`TRY_CAST(REGEXP_REPLACE(${text}, '(?<=\.\d{18})\d+$', '') AS DECIMAL(37, 18))`;
  // With more than 38 digits in a result's type, Flink would round its fraction.
  const fraction = `CAST(${number} - CAST(FLOOR(${number}) AS DECIMAL(19, 0)) AS DECIMAL(19, 18))`;
  return {
    whole: `CAST(FLOOR(${number}) AS BIGINT)`,
    fraction: (parts) => `CAST(FLOOR(${fraction} * CAST(${parts} AS DECIMAL(15, 0))) AS BIGINT)`,
  };
}

export function inUnits({ whole, fraction }: Count, unit: number, wanted: number, mayBeNegative: boolean): string {
  const [times, over] = ratioOf(unit, wanted);
  const parts = fraction && times > 1 ? `\n  + ${fraction(times)}` : '';
  return floored(multiplied(whole, times) + parts, over, mayBeNegative);
}

/** Whether ticks can count it. */
export function isInRange({ whole }: Count, unit: number, tick: Tick): string {
  const [times, over] = ratioOf(unit, tick).map(BigInt);
  const most = (MOST_TICKS * over < LARGEST_BIGINT ? MOST_TICKS * over - 1n : LARGEST_BIGINT) / times;
  return `${whole} BETWEEN -${most} AND ${most}`;
}

export function inMillis(ticks: string, tick: Tick, shift: number, mayBeNegative: boolean): string {
  const [times, over] = ratioOf(tick, NANOS_IN_MILLI);
  const shifted = multiplied(`(${plus(ticks, shift)})`, times);
  if (over === 1 || !mayBeNegative) return floored(shifted, over, false);
  // Lifted above zero, it need not be written twice.
  const lift = 2n ** 62n / BigInt(over);
  return `(${shifted} + ${lift * BigInt(over)}) / ${over} - ${lift}`;
}

/** Rounded up. */
export function millisIn(ticks: number, tick: Tick): number {
  return Math.ceil((ticks * tick) / NANOS_IN_MILLI);
}
