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

const DOUBLE = new DataView(new ArrayBuffer(8));

/** The most bytes that `writeNumber` touches. */
export const NUMBER_BYTES = 24;

/** Writes the last `count` digits of a 32-bit integer, so that they end before `end`. */
function writeDigits(bytes: Uint8Array, end: number, value: number, count: number): void {
  for (let at = end - 1, rest = value | 0; at >= end - count; at--) {
    const next = (rest / 10) | 0;
    bytes[at] = ZERO + rest - next * 10;
    rest = next;
  }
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
  for (let unit = 100; unit >= 1; unit /= 10) {
    const candidate = Math.floor(exact / unit + 0.5) * unit;
    const distance = Math.abs(candidate - exact);
    if (distance > reach + MARGIN) continue;
    return distance < reach - MARGIN && distance < unit / 2 - MARGIN ? candidate : NaN;
  }
  return NaN;
}

/** For a number from 0.001 up to 1e9 that is not whole, and has `whole` digits before the point, or minus its zeros after. */
function writeFraction(bytes: Uint8Array, at: number, value: number, whole: number): number {
  DOUBLE.setFloat64(0, value);
  const upperBits = DOUBLE.getInt32(0);
  // Below a power of two the doubles are twice as dense, so the reach is not the same on both sides.
  if ((upperBits & 0xfffff) === 0 && DOUBLE.getInt32(4) === 0) return -1;
  DOUBLE.setInt32(0, (upperBits & 0x7ff00000) - (53 << 20));
  DOUBLE.setInt32(4, 0);

  const scale = POWERS[DIGITS - whole];
  const scaled = value * scale;
  let high = Math.floor(scaled / 1e8);
  let low = roundest(scaled - high * 1e8 + productError(value, scale, scaled), DOUBLE.getFloat64(0) * scale);
  const carry = Math.floor(low / 1e8);
  high += carry;
  low -= carry * 1e8;
  if (!(high >= 1e8 && high < 1e9)) return -1;

  const first = at + (whole > 0 ? 1 : 2 - whole);
  let end = first + DIGITS;
  writeDigits(bytes, end - 8, high, 9);
  writeDigits(bytes, end, low, 8);
  if (whole > 0) for (let i = at; i < at + whole; i++) bytes[i] = bytes[i + 1];
  else for (let i = at; i < first; i++) bytes[i] = ZERO;
  bytes[at + Math.max(whole, 1)] = POINT;
  while (bytes[end - 1] === ZERO) end--;
  return end;
}

/** Gives the place after the last byte, or -1 for a number that it leaves to `String`. */
export function writeNumber(bytes: Uint8Array, at: number, value: number): number {
  const size = Math.abs(value);
  if (value < 0) bytes[at++] = MINUS;
  if (!(size < 1e9) || (size < 1e-3 && size !== 0)) return -1;
  let whole = size < 0.01 ? -2 : size < 0.1 ? -1 : 0;
  if (size >= 1) while (size >= POWERS[whole]) whole++;
  if (size !== Math.floor(size)) return writeFraction(bytes, at, size, whole);
  const count = Math.max(whole, 1);
  writeDigits(bytes, at + count, size, count);
  return at + count;
}
