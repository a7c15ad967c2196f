// Time zones, in which times without an offset are read. The host's own zone is never consulted.

import { SECONDS_PER_DAY, formatOffset } from './calendar.js';
import { readDigits } from './digits.js';

export interface Zone {
  /** `parseZone` makes the same zone of it. */
  readonly name: string;
  /**
   * Seconds since the epoch, of a wall-clock time counted the same way. Of a time that occurs twice it takes the
   * earlier, and a time in a gap moves forward by the gap's length.
   */
  toUtc(localSeconds: number): number;
}

function fixedZone(name: string, offset: number): Zone {
  return { name, toUtc: (localSeconds) => localSeconds - offset };
}

export const UTC = fixedZone('UTC', 0);

const LARGEST_OFFSET = 18 * 3600;
const MOST_CACHED_DAYS = 4096;

/** The seconds east of UTC that `Z`, `+02`, `+0200` or `+02:00` gives, from `from` to the end of the text; or NaN. */
export function readOffset(text: string, from: number): number {
  const sign = text[from];
  const length = text.length - from;
  if (length === 1) return sign === 'Z' || sign === 'z' ? 0 : NaN;
  if (sign !== '+' && sign !== '-') return NaN;
  const hasMinutes = length === 5 || (length === 6 && text[from + 3] === ':');
  const minutes = hasMinutes ? readDigits(text, text.length - 2, 2) : length === 3 ? 0 : NaN;
  const size = readDigits(text, from + 1, 2) * 3600 + minutes * 60;
  if (!(minutes < 60 && size <= LARGEST_OFFSET)) return NaN;
  return sign === '-' ? 0 - size : size;
}

/** The offsets around a day: `before` until the second `change`, then `after`. */
interface Offsets {
  readonly before: number;
  readonly after: number;
  readonly change: number;
}

class NamedZone implements Zone {
  readonly #format: Intl.DateTimeFormat;
  readonly #days = new Map<number, Offsets>();

  constructor(readonly name: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  }

  toUtc(localSeconds: number): number {
    const day = Math.floor(localSeconds / SECONDS_PER_DAY);
    const { before, after, change } = this.#days.get(day) ?? this.#learn(day);
    return localSeconds - (localSeconds < change + Math.max(before, after) ? before : after);
  }

  /** No zone changes its offset twice in three days. */
  #learn(day: number): Offsets {
    let low = (day - 1) * SECONDS_PER_DAY;
    let change = (day + 2) * SECONDS_PER_DAY;
    const before = this.#offsetAt(low);
    const after = this.#offsetAt(change);
    while (before !== after && change - low > 1) {
      const middle = Math.floor((low + change) / 2);
      if (this.#offsetAt(middle) === before) low = middle;
      else change = middle;
    }
    if (this.#days.size >= MOST_CACHED_DAYS) this.#days.clear();
    const offsets = { before, after, change };
    this.#days.set(day, offsets);
    return offsets;
  }

  #offsetAt(seconds: number): number {
    const match = /GMT([+\u2212-])(\d+):(\d+)(?::(\d+))?/.exec(this.#format.format(seconds * 1000));
    if (!match) return 0;
    const size = Number(match[2]) * 3600 + Number(match[3]) * 60 + Number(match[4] ?? 0);
    return match[1] === '+' ? size : -size;
  }
}

const namedZones = new Map<string, Zone>([['utc', UTC]]);

/** An IANA name such as `Europe/Berlin`, or a fixed offset such as `+02:00`. */
export function parseZone(name: string): Zone | undefined {
  const offset = readOffset(name, 0);
  if (!Number.isNaN(offset)) return offset === 0 ? UTC : fixedZone(formatOffset(offset), offset);
  if (!/^[a-z]/i.test(name)) return undefined;
  const key = name.toLowerCase();
  try {
    if (!namedZones.has(key)) namedZones.set(key, new NamedZone(name));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return namedZones.get(key);
}
