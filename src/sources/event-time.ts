// Turns the value of a stream's time column into ticks: exactly, and rounded down.

import { POWERS_OF_TEN } from '../values/digits.js';
import { parseTime } from '../values/time.js';
import type { Tick, Zone } from '../values/time.js';
import { isNumeric } from '../values/value.js';
import type { ValueType } from '../values/value.js';
import type { RowShape } from './definition.js';

const NANOS_IN_MICRO = 1000;
const NUMERAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const LARGEST_EXPONENT = 1000;

/** The exact value of a numeral in plain or scientific notation. */
export function parseFraction(text: string): { numerator: bigint; denominator: bigint } | undefined {
  const match = NUMERAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', power = '0'] = match;
  const exponent = Number(power) - fraction.length;
  if (whole + fraction === '' || Math.abs(exponent) > LARGEST_EXPONENT) return undefined;
  const digits = BigInt(sign + whole + fraction);
  const scale = 10n ** BigInt(Math.abs(exponent));
  return exponent < 0 ? { numerator: digits, denominator: scale } : { numerator: digits * scale, denominator: 1n };
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Every method gives NaN for a time that ticks cannot count. */
export class EventTime {
  readonly #type: ValueType;
  readonly #tick: Tick;
  readonly #zone: Zone;
  /** One unit of the column is `#times / #over` ticks. */
  readonly #times: number;
  readonly #over: number;

  constructor(type: ValueType, { tick, zone, timeUnit }: RowShape) {
    this.#type = type;
    this.#tick = tick;
    this.#zone = zone;
    const unit = type === 'timestamp' ? NANOS_IN_MICRO : (timeUnit ?? tick);
    const common = greatestCommonDivisor(unit, tick);
    this.#times = unit / common;
    this.#over = tick / common;
  }

  /** Whether the microseconds that a timestamp holds are too coarse to tell its tick. */
  get needsText(): boolean {
    return this.#type === 'timestamp' && this.#times !== 1;
  }

  /** For `digits` × 10^-`places` units, where `digits` is a safe integer and 10^`places` an exact double. */
  ofDigits(digits: number, places: number): number {
    let times = this.#times;
    let over = this.#over;
    if (places > 0) {
      const scale = POWERS_OF_TEN[places];
      if (times % scale === 0) times /= scale;
      else over *= scale;
    }
    const product = digits * times;
    // The quotient of safe integers never rounds up to a whole number. Adding 0 turns -0 into 0.
    if (Math.abs(product) <= Number.MAX_SAFE_INTEGER && over <= Number.MAX_SAFE_INTEGER) {
      return (over === 1 ? product : Math.floor(product / over)) + 0;
    }
    return this.#ofFraction(BigInt(digits), 10n ** BigInt(places));
  }

  /** For text that is well formed for the column's type. */
  ofText(text: string): number {
    if (!isNumeric(this.#type)) return parseTime(text, this.#tick, this.#zone) ?? NaN;
    const fraction = parseFraction(text);
    return fraction ? this.#ofFraction(fraction.numerator, fraction.denominator) : NaN;
  }

  #ofFraction(numerator: bigint, denominator: bigint): number {
    const dividend = numerator * BigInt(this.#times);
    const divisor = denominator * BigInt(this.#over);
    const ticks = Number(dividend / divisor - (dividend % divisor < 0n ? 1n : 0n));
    return Number.isSafeInteger(ticks) ? ticks : NaN;
  }
}
