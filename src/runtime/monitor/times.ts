// The times of a trace as each language counts them: TeSSLa whole units from 0, RTLola seconds that it cuts to
// nanoseconds.

import type { Specification } from '../../plan/monitor/specification.js';
import { timeInUnits } from '../../sources/trace/times.js';
import { addIntegers, floorDivide, floorRemainder, multiplyIntegers, parseInteger } from '../../values/integer.js';
import { NANO_DIGITS, parseTimestamp } from '../../values/time.js';
import type { Integer } from '../../values/value.js';

export const NANOS_IN_SECOND = 1e9;
/** A first time of more seconds than this, some three years, is a Unix time. */
const LEAST_UNIX_TIME = 1e8;

export interface Problem {
  readonly problem: string;
}

/** In seconds, with all nine places. */
export function showSeconds(nanos: Integer): string {
  const fraction = String(floorRemainder(nanos, NANOS_IN_SECOND) + NANOS_IN_SECOND).slice(1);
  return `${floorDivide(nanos, NANOS_IN_SECOND)}.${fraction}`;
}

function nanosOf(digits: string | undefined): number {
  return digits ? Number(digits.slice(0, NANO_DIGITS).padEnd(NANO_DIGITS, '0')) : 0;
}

export class TraceTimes {
  /** The nanoseconds in one unit of the trace's times. */
  readonly unit: number | undefined;
  readonly #inSeconds: boolean;
  /** Time 0, which is the first time of a trace that is dated. */
  #origin: { readonly seconds: number; readonly nanos: number } | undefined;

  constructor({ language, unit }: Specification) {
    this.#inSeconds = language === 'rtlola';
    this.unit = this.#inSeconds ? NANOS_IN_SECOND : unit;
  }

  /** For a time as a trace's splitter gives it. */
  of(time: number | string): Integer | Problem {
    if (typeof time === 'number' && time >= 0) return this.#inSeconds ? this.ofSeconds(time, 0) : time;
    const [, whole, fraction] = /^(\d+)(?:\.(\d+))?$/.exec(String(time)) ?? [];
    if (!whole) return { problem: `the time ${time} is before 0` };
    if (!this.#inSeconds) return parseInteger(String(time)) ?? { problem: `the time ${time} is not a whole number` };
    if (!Number.isSafeInteger(Number(whole))) return { problem: `the time ${time} is out of range` };
    return this.ofSeconds(Number(whole), nanosOf(fraction));
  }

  ofText(text: string): Integer | Problem {
    const time = timeInUnits(text, this.unit);
    if (typeof time !== 'object') return this.of(time);
    const micros = this.#inSeconds ? parseTimestamp(text) : undefined;
    if (micros === undefined) return time;
    return this.ofSeconds(Number(floorDivide(micros, 1e6)), nanosOf(/\.(\d+)/.exec(text)?.[1]), true);
  }

  ofSeconds(seconds: number, nanos: number, isDated = seconds > LEAST_UNIX_TIME): Integer {
    const origin = (this.#origin ??= isDated ? { seconds, nanos } : { seconds: 0, nanos: 0 });
    return addIntegers(multiplyIntegers(seconds - origin.seconds, NANOS_IN_SECOND), nanos - origin.nanos);
  }

  show(time: Integer): string {
    return this.#inSeconds ? showSeconds(time).replace(/\.?0*$/, '') : String(time);
  }

  decrease(time: Integer, before: Integer): string {
    const which = time < 0 ? 'one before the first' : this.show(time);
    return `times must not decrease, but ${which} comes after ${this.show(before)}`;
  }
}

/** A time that is counted from time 0, in the trace's unit or one that it names. */
export function readElapsed(text: string, specification: Specification): Integer | Problem {
  const times = new TraceTimes(specification);
  times.of(0);
  const time = timeInUnits(text, times.unit);
  return typeof time === 'object' ? time : times.of(time);
}
