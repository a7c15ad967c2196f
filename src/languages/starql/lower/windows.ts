// Gives a pulse and the windows under it their meaning, in ticks.

import type { Window } from '../../../plan/window.js';
import { ago, ticks } from '../../../plan/window.js';
import { UTC } from '../../../values/time.js';
import type { WrittenSpan } from '../../sparql/clauses/duration.js';
import type { Setting } from '../../sparql/lower/window.js';
import { lengthOf, timeOf } from '../../sparql/lower/window.js';
import { fault, unsupported } from '../../sparql/syntax/cursor.js';
import { stringOf } from '../../sparql/syntax/names.js';
import type { WrittenPulse, WrittenTime, WrittenWindow } from '../syntax/times.js';

export interface Beat {
  readonly start?: number;
  readonly end?: number;
  readonly frequency?: number;
}

const DAYS_PER_YEAR = 365;
const ZONES = new Map(Object.entries({ CET: '+01:00', CEST: '+02:00', UTC: 'Z', GMT: 'Z' }));

/** Longer than zero. */
export function positiveLength(span: WrittenSpan, setting: Setting): number {
  if (span.months % 12 !== 0) {
    const hint = 'Write it in days. Minutes come after a T: PT5M, not P5M.';
    throw unsupported(setting.source, span.token, `the duration ${span.text}, in months,`, hint);
  }
  return lengthOf({ ...span, months: 0, days: span.days + (span.months / 12) * DAYS_PER_YEAR }, setting);
}

function distance(span: WrittenSpan | undefined, setting: Setting): number {
  return !span || (span.months + span.days === 0 && span.nanoseconds === 0n) ? 0 : positiveLength(span, setting);
}

function pulseTime(written: WrittenTime, setting: Setting): number {
  if ('token' in written) return distance(written, setting);
  const text = stringOf(setting.source, written)
    .trim()
    .replace(/ ?([A-Z]{3,4})$/, (suffix, zone: string) => ZONES.get(zone) ?? suffix)
    // A time of day alone only aligns the ticks.
    .replace(/^(?=\d\d:)/, '1970-01-01T');
  const hint = 'Write it like "2026-03-01T06:00:00Z", or end it with an offset, CET or CEST.';
  return timeOf(text, written, UTC, setting, hint);
}

export function lowerPulse(written: WrittenPulse, setting: Setting): Beat {
  const [start, end] = [written.start, written.end].map((time) => time && pulseTime(time, setting));
  if (written.end && (end ?? Infinity) < (start ?? -Infinity)) {
    const token = 'token' in written.end ? written.end.token : written.end;
    throw fault(setting.source, token, 'invalid', "this pulse's END is before its START");
  }
  return { start, end, frequency: written.frequency && positiveLength(written.frequency, setting) };
}

export function lowerWindow(written: WrittenWindow, beat: Beat, setting: Setting): { window: Window; lag: number } {
  const { source } = setting;
  const { start, end, frequency } = beat;
  const [lag, from, to] = [written.lag, written.from, written.to].map((span) => distance(span, setting));
  if (from < to) {
    throw fault(source, written.start, 'invalid', 'this window ends before it starts', 'The earlier edge comes first.');
  }
  if (!Number.isSafeInteger(from + lag))
    throw fault(source, written.start, 'limit', 'this window reaches too far back');
  const stretch: Window = { from: ago(ticks(from + lag)), to: ago(ticks(to + lag)), closed: 'both' };
  const slide = written.slide ? positiveLength(written.slide, setting) : frequency;
  const isBounded = start !== undefined || end !== undefined;
  if (slide === undefined) {
    if (!isBounded) return { window: stretch, lag };
    const hint = 'Give it a slide, as in [NOW-10s, NOW]->1s, or the pulse a FREQUENCY.';
    throw fault(
      source,
      written.start,
      'invalid',
      'a window with no slide has no ticks for START and END to bound',
      hint,
    );
  }
  const every = frequency ?? slide;
  const pulse = isBounded || every !== slide ? { every, start, end } : undefined;
  return { window: { ...stretch, step: ticks(slide), origin: start, pulse }, lag };
}
