// The text of an interval, such as '1 day 2 hours', '90s' or '00:05:00'.

import type { Cursor } from './tokens.js';
import type { Application, Expression } from './tree.js';
import { apply, literal } from './tree.js';

const AMOUNTS = /^(?:[+-]?\d+(?:\.\d+)?\s*[a-z]+\s*)*$/i;
const CLOCK = /([+-]?)(?<!\d)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?$/;

export const INTERVAL_HINT = "Write it like INTERVAL '1 day 2 hours'.";

/** Each amount, followed by its unit. Undefined if the text is no interval. */
export function intervalParts(written: string): string[] | undefined {
  const text = written
    .trim()
    .replace(CLOCK, (_, sign: string, h: string, m: string, s = '0') => `${sign}${h}h ${sign}${m}m ${sign}${s}s`);
  return (AMOUNTS.test(text) && text.match(/[+-]?[\d.]+|[a-z]+/gi)) || undefined;
}

export function writtenInterval(cursor: Cursor, text: Expression): Application {
  const parts = text.kind === 'literal' && intervalParts(String(text.constant.value));
  if (!parts) throw cursor.fault('syntax', 'this interval cannot be read', text, INTERVAL_HINT);
  return apply('INTERVAL', text, ...parts.map((part) => literal('string', part, text)));
}
