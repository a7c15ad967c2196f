// What stands between a window's square brackets.

import type { Window } from '../../plan/window.js';
import { ago, THE_INSTANT, ticks } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';
import { formatDuration, parseDuration } from '../../values/time.js';
import type { Cursor } from './cursor.js';
import { fault, unsupported } from './cursor.js';
import { keywordOf } from './scanner.js';

const UNSUPPORTED_CLAUSES = new Map([
  ['NOW', 'a NOW window'],
  ['UNBOUNDED', 'an UNBOUNDED window'],
  ['ALL', 'an ALL window'],
  ['ROWS', 'a count window (ROWS)'],
  ['ELEMENTS', 'a count window (ELEMENTS)'],
  ['TRIPLES', 'a count window (TRIPLES)'],
  ['PARTITION', 'a partitioned window (PARTITION BY)'],
  ['FROM', 'a window with FROM … TO'],
  ['TUMBLING', 'the TUMBLING form of a window'],
  ['SLIDING', 'the SLIDING form of a window'],
  ['ORIGIN', "a window's ORIGIN"],
  ['ZONE', "a window's ZONE"],
  ['WHERE', "a window's WHERE"],
  ['REPORT', "a window's REPORT policy"],
  ['TICK', "a window's TICK policy"],
]);

const FORM = 'A window is written like [RANGE PT1M STEP PT10S].';
const EDGES = { LEFT: 'left', RIGHT: 'right', BOTH: 'both' } as const;

function refuseOtherClauses(cursor: Cursor): void {
  const feature = UNSUPPORTED_CLAUSES.get(keywordOf(cursor.peek()));
  if (feature) throw unsupported(cursor.source, cursor.peek(), feature, FORM);
}

/** `PT0.5S` is several tokens with nothing between them, and `10 ms` is a number and its unit. */
function durationText(cursor: Cursor): string {
  const first = cursor.next();
  let text = first.text;
  const touches = (): boolean => cursor.peek().offset === first.offset + text.length;
  while (touches() && cursor.peek().kind !== 'end' && !cursor.at(']')) text += cursor.next().text;
  const unit = cursor.peek();
  const isUnit = unit.kind === 'word' && parseDuration(`1${unit.text}`) !== undefined;
  return text === first.text && first.kind === 'number' && isUnit ? text + cursor.next().text : text;
}

/** In ticks. */
function duration(cursor: Cursor, what: string, tick: Tick): number {
  refuseOtherClauses(cursor);
  const { source } = cursor;
  const token = cursor.peek();
  if (!(token.kind === 'word' || token.kind === 'number' || cursor.at('-')) || cursor.at('STEP')) {
    throw cursor.unexpected('a duration such as PT10S');
  }
  const text = durationText(cursor);
  const nanoseconds = parseDuration(text.replace(/^-/, ''));
  if (text.startsWith('-') || nanoseconds === 0n) {
    throw fault(source, token, 'invalid', `a window's ${what} must be longer than zero`);
  }
  if (nanoseconds === undefined) {
    const hint = 'Write a duration as in ISO 8601: PT0.5S, PT10S, PT5M, PT1H, P1D.';
    if (/^[\d.]+$/.test(text)) throw unsupported(source, token, 'a duration that is a bare number', hint);
    if (/^P(\d+[YM])+(\d+[WD])*(T.+)?$/i.test(text)) {
      throw unsupported(source, token, 'a duration in months or years', 'Minutes come after a T: PT5M, not P5M.');
    }
    throw fault(source, token, 'syntax', `'${text}' is not a duration`, hint);
  }
  if (nanoseconds % BigInt(tick) !== 0n) {
    const hint = `This project's tick is ${formatDuration(1, tick)}.`;
    throw fault(source, token, 'invalid', `the ${what} ${text} is not a whole number of ticks`, hint);
  }
  const ticks = Number(nanoseconds / BigInt(tick));
  if (!Number.isSafeInteger(ticks)) throw fault(source, token, 'limit', `the ${what} ${text} is too long`);
  return ticks;
}

export function parseWindow(cursor: Cursor, tick: Tick): Window {
  const opening = cursor.peek();
  if (!cursor.accept('[')) throw cursor.unexpected("'['", [], FORM);
  refuseOtherClauses(cursor);
  cursor.expect('RANGE');
  const range = duration(cursor, 'range', tick);

  refuseOtherClauses(cursor);
  if (cursor.at(']') || cursor.at('CLOSED')) throw unsupported(cursor.source, opening, 'a window without a STEP', FORM);
  if (!cursor.accept('SLIDE')) cursor.expect('STEP');
  const step = duration(cursor, 'step', tick);

  const edge = cursor.accept('CLOSED') ? cursor.expect('LEFT', 'RIGHT', 'BOTH') : undefined;
  refuseOtherClauses(cursor);
  if (!cursor.accept(']')) throw cursor.unexpected(edge ? "']'" : "CLOSED or ']'", ['CLOSED']);
  return { from: ago(ticks(range)), to: THE_INSTANT, step: ticks(step), closed: EDGES[edge ?? 'LEFT'] };
}
