// Writes a number as `String` spells it, straight into bytes. `String` is most of the cost of printing an average.
//
// The number is scaled to 17 digits with no rounding error, by Dekker's product. Every decimal within half a unit in
// its last place reads back as the same number, and of those the shortest is wanted, and then the nearest. Whatever
// is too close to call, or out of the usual range, is left to `String`.

const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const DIGITS = 17;
const SPLITTER = 2 ** 27 + 1;
/** Far more than the error of the one rounded sum below. */
const MARGIN = 1e-6;

const ZERO = 48;
const POINT = 46;
const MINUS = 45;

/** That of 0.001, as a double holds it. */
const LEAST_EXPONENT = 1023 - 10;
/** Half a unit in the last place, for each exponent from the least up to that of 1e9. */
const HALF_UNITS = Float64Array.from({ length: 40 }, (_, step) => 2 ** step / Number(1n << 63n));

const DOUBLE = new DataView(new ArrayBuffer(8));

/** The most bytes that `writeNumber` touches. */
export const NUMBER_BYTES = 24;

/** For each number below 100, its two digits in little-endian order. */
const PAIRS = Uint16Array.from({ length: 100 }, (_, n) => ZERO + Math.floor(n / 10) + ((ZERO + (n % 10)) << 8));

/** The digits of a number below 10,000, as a little-endian word. */
function fourDigits(value: number): number {
  const hundreds = (value / 100) | 0;
  return PAIRS[hundreds] | (PAIRS[value - hundreds * 100] << 16);
}

function writeEightDigits(view: DataView, at: number, value: number): void {
  const upper = (value / 10_000) | 0;
  view.setInt32(at, fourDigits(upper), true);
  view.setInt32(at + 4, fourDigits(value - upper * 10_000), true);
}

/** For a number below 10,000, with no zeros in front. */
function writeLeadingDigits(view: DataView, at: number, value: number): number {
  const count = value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4;
  view.setInt32(at, fourDigits(value) >> (32 - 8 * count), true);
  return at + count;
}

/** For a 32-bit integer that is not negative. */
function writeWhole(view: DataView, at: number, value: number): number {
  if (value < 10_000) return writeLeadingDigits(view, at, value);
  const upper = (value / 10_000) | 0;
  const end = writeWhole(view, at, upper);
  view.setInt32(end, fourDigits(value - upper * 10_000), true);
  return end + 4;
}

/** What rounding took from `product`, which is `a * b`. */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The roundest whole number within `reach` of `exact`, where `reach` is from 0.5 to 12. NaN if it is a close call. */
function roundest(exact: number, reach: number): number {
  const hundreds = Math.floor(exact * 0.01 + 0.5) * 100;
  const toHundreds = Math.abs(hundreds - exact);
  if (toHundreds <= reach + MARGIN) return toHundreds < reach - MARGIN ? hundreds : NaN;
  const tens = Math.floor(exact * 0.1 + 0.5) * 10;
  const toTens = Math.abs(tens - exact);
  if (toTens <= reach + MARGIN) return toTens < reach - MARGIN && toTens < 5 - MARGIN ? tens : NaN;
  const ones = Math.floor(exact + 0.5);
  return Math.abs(ones - exact) < 0.5 - MARGIN ? ones : NaN;
}

/** Gives the place after the last byte, or -1 for a number that it leaves to `String`. */
export function writeNumber(view: DataView, at: number, value: number): number {
  const size = Math.abs(value);
  if (value < 0) view.setUint8(at++, MINUS);
  if (!(size < 1e9)) return -1;
  const integer = size | 0;
  const point = writeWhole(view, at, integer);
  if (integer === size) return point;
  if (size < 1e-3) return -1;

  DOUBLE.setFloat64(0, size, true);
  const upperBits = DOUBLE.getInt32(4, true);
  // Below a power of two the doubles are twice as dense, so the reach is not the same on both sides.
  if ((upperBits & 0xfffff) === 0 && DOUBLE.getInt32(0, true) === 0) return -1;

  // The digits before the point, or minus the zeros after it.
  const whole = integer > 0 ? point - at : size < 0.01 ? -2 : size < 0.1 ? -1 : 0;
  const scale = POWERS[DIGITS - whole];
  const scaled = size * scale;
  const reach = HALF_UNITS[(upperBits >> 20) - LEAST_EXPONENT] * scale;
  let high = (scaled * 1e-8) | 0;
  const rounded = roundest(scaled - high * 1e8 + productError(size, scale, scaled), reach);
  if (Number.isNaN(rounded)) return -1;
  let low = rounded | 0;
  if (low < 0 || low >= 1e8) {
    high += low < 0 ? -1 : 1;
    low += low < 0 ? 1e8 : -1e8;
  }
  if (high < 1e8 || high >= 1e9) return -1;

  // All 17 digits go where those after the point belong, and the whole part then moves up to make room for it.
  const first = point + 1 - whole;
  const top = (high / 1e8) | 0;
  if (whole < 0) view.setUint16(point + 1, ZERO * 0x101);
  view.setUint8(first, ZERO + top);
  writeEightDigits(view, first + 1, high - top * 1e8);
  writeEightDigits(view, first + 9, low);
  for (let place = first; place < point; place++) view.setUint8(place, view.getUint8(place + 1));
  view.setUint8(point, POINT);
  let end = first + DIGITS;
  while (view.getUint8(end - 1) === ZERO) end--;
  return end;
}
