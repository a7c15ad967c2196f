// A length of time in a query, in any dialect's spelling: `PT1M`, `90s`, `20 MINUTES` or a bare number.

import { parseDuration } from '../../../values/time.js';
import type { Cursor } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';

interface Parts {
  readonly months: number;
  readonly days: number;
  readonly nanoseconds: bigint;
}

export interface WrittenSpan extends Parts {
  readonly token: Token;
  readonly text: string;
  /** It has no unit, and its `nanoseconds` take it for milliseconds. */
  readonly bare: boolean;
}

const NOTHING: Parts = { months: 0, days: 0, nanoseconds: 0n };
const ISO = /^P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(T.+)?$/;

/** The letter that ISO 8601 has for each unit of the calendar. */
const CALENDAR_UNITS: readonly (readonly [names: RegExp, designator: string])[] = [
  [/^(d|days?)$/i, 'D'],
  [/^(w|weeks?)$/i, 'W'],
  [/^months?$/i, 'M'],
  [/^years?$/i, 'Y'],
];

function exactly(text: string): Parts | undefined {
  const nanoseconds = parseDuration(text);
  return nanoseconds === undefined ? undefined : { ...NOTHING, nanoseconds };
}

function partsOf(text: string): Parts | undefined {
  const iso = ISO.exec(text.toUpperCase()) as (string | undefined)[] | null;
  if (iso) {
    const [years, months, weeks, days] = iso.slice(1, 5).map((field) => Number(field ?? 0));
    const time = iso[5] === undefined ? NOTHING : exactly(`P${iso[5]}`);
    return time && { months: years * 12 + months, days: weeks * 7 + days, nanoseconds: time.nanoseconds };
  }
  const [, count, unit] = /^(\d+) ?(\p{L}+)$/u.exec(text) ?? ['', '', ''];
  const designator = CALENDAR_UNITS.find(([names]) => names.test(unit))?.[1];
  return designator ? partsOf(`P${count}${designator}`) : exactly(text.replace(/hrs?$/i, 'h').replace(/M$/, 'm'));
}

/** After NOW, `signed` allows the minus that the scanner has made part of a number. */
export function readSpan(cursor: Cursor, signed = false): WrittenSpan {
  const token = cursor.peek();
  const canStart = token.kind === 'word' || token.kind === 'number' || cursor.sees('-');
  if (!canStart || ['STEP', 'SLIDE', 'WHERE'].some((keyword) => cursor.sees(keyword))) {
    throw cursor.expected('a duration such as PT10S');
  }
  let text = cursor.nextRun().slice(signed ? 1 : 0);
  if (text.startsWith('-')) throw cursor.fault('invalid', 'a duration cannot be negative', token);

  const isNumber = (): boolean => /^[\d.]+$/.test(text);
  const unit = cursor.peek();
  if (isNumber() && unit.kind === 'word' && partsOf(`1${unit.text}`)) {
    text += ` ${cursor.next().text}`;
  }
  const bare = isNumber();
  const parts = partsOf(bare ? `${text}ms` : text);
  if (parts) return { ...parts, token, text, bare };
  const hint = 'Write a duration as in ISO 8601: PT0.5S, PT10S, PT5M, PT1H, P1D.';
  throw cursor.fault('syntax', `'${text}' is not a duration`, token, hint);
}
