// Gives a written window its meaning: spans in ticks or on a calendar, times, and the edges that belong to it.

import type { Edge, Span, Window } from '../../../plan/window.js';
import { ago, defaultEdges, NOW_WINDOW, THE_BEGINNING, THE_INSTANT, ticks } from '../../../plan/window.js';
import { MEAN_DAYS_PER_MONTH } from '../../../values/calendar.js';
import type { SourceText } from '../../../values/errors.js';
import type { Tick, Zone } from '../../../values/time.js';
import { formatDuration, parseTime, parseTimestamp, parseZone, UTC } from '../../../values/time.js';
import type { WrittenSpan } from '../clauses/duration.js';
import type { WrittenEdge, WrittenWindow } from '../clauses/window-clause.js';
import { fault, unsupported } from '../syntax/cursor.js';
import { stringOf } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';
import type { Warnings } from '../../syntax/warnings.js';

export interface Setting {
  readonly source: SourceText;
  readonly tick: Tick;
  readonly tickIsSet?: boolean;
  readonly warnings: Warnings;
}

const NANOS_PER_MILLI = 1_000_000n;
const NANOS_PER_HOUR = 3_600_000_000_000n;
const NANOS_PER_DAY = 86_400_000_000_000n;
const MINUTES_HINT = 'Minutes come after a T: PT5M, not P5M.';

/** Near enough to tell which of two spans is longer. */
function roughTicks(span: Span, tick: Tick): number {
  return ((span.months * MEAN_DAYS_PER_MONTH + span.days) * Number(NANOS_PER_DAY)) / tick + span.ticks;
}

/** Days stay days if `keepsDays`, and otherwise count as ticks. */
function spanOf(written: WrittenSpan, what: string, keepsDays: boolean, { source, tick, tickIsSet }: Setting): Span {
  const { token, text, months, days, nanoseconds, bare } = written;
  const tooLong = (): Error => fault(source, token, 'limit', `the ${what} ${text} is too long`);
  if (!Number.isSafeInteger(days)) throw tooLong();
  const length = nanoseconds + (keepsDays ? 0n : BigInt(days) * NANOS_PER_DAY);
  // A bare number counts ticks where the project sets them.
  const unit = bare && tickIsSet ? NANOS_PER_MILLI : BigInt(tick);
  if (length % unit !== 0n) {
    const hint = `This project's tick is ${formatDuration(1, tick)}.`;
    throw fault(source, token, 'invalid', `the ${what} ${text} is not a whole number of ticks`, hint);
  }
  const span = { months, days: keepsDays ? days : 0, ticks: Number(length / unit) };
  if (roughTicks(span, tick) > Number.MAX_SAFE_INTEGER) throw tooLong();
  return span;
}

/** A positive length of time that is on no calendar, in ticks. */
export function lengthOf(written: WrittenSpan, setting: Setting): number {
  const { token, text, months } = written;
  if (months > 0) throw unsupported(setting.source, token, `the duration ${text}, in months or years,`, MINUTES_HINT);
  const length = spanOf(written, 'duration', false, setting).ticks;
  if (length > 0) return length;
  throw fault(setting.source, token, 'invalid', 'this duration must be longer than zero');
}

function spansOf({ from, to }: WrittenWindow): WrittenSpan[] {
  return [from, to].flatMap((edge) => (edge?.kind === 'ago' && edge.span ? [edge.span] : []));
}

/** Whether the window steps along a calendar. Throws for spans that need one and cannot have it. */
function usesCalendar(written: WrittenWindow, source: SourceText): boolean {
  const { step, zone } = written;
  const inMonths = spansOf(written).find(({ months }) => months > 0);
  const daysMatter = zone !== undefined || inMonths !== undefined;
  if (step && (step.months > 0 || (step.days > 0 && daysMatter))) {
    if ([step.months, step.days, Number(step.nanoseconds)].filter((part) => part > 0).length === 1) return true;
    const hint = 'Write it in months alone, in days alone, or in hours and shorter units.';
    throw unsupported(source, step.token, `the step ${step.text}, which mixes units of the calendar,`, hint);
  }
  if (inMonths) {
    const hint = `Add a step such as P1D, or write the range in days. ${MINUTES_HINT}`;
    throw unsupported(source, inMonths.token, 'a range in months or years without a step in days or months', hint);
  }
  return false;
}

function zoneOf(token: Token, source: SourceText): Zone {
  const zone = parseZone(stringOf(source, token));
  if (zone) return zone;
  const hint = 'Write a name such as "Europe/Berlin", or an offset such as "+02:00".';
  throw fault(source, token, 'unknown', `unknown zone ${token.text}`, hint);
}

/** The time in `text`, which is what `token` says. `hint` tells how to write one. */
export function timeOf(text: string, token: Token, zone: Zone, { source, tick }: Setting, hint: string): number {
  const time = parseTime(text, tick, zone);
  if (time !== undefined) return time;
  if (parseTimestamp(text) === undefined) throw fault(source, token, 'syntax', `${token.text} is not a time`, hint);
  throw fault(source, token, 'limit', `${token.text} is too far from 1970 for a tick of ${formatDuration(1, tick)}`);
}

function checkStretch({ from, to }: Pick<Window, 'from' | 'to'>, written: WrittenWindow, setting: Setting): void {
  const { source, tick } = setting;
  const token = spansOf(written).at(0)?.token ?? written.start;
  if (from.kind === 'ago' && to.kind === 'at') {
    throw fault(source, token, 'invalid', 'a window with a fixed end needs a fixed start');
  }
  const place = (edge: Edge): number => (edge.kind === 'at' ? edge.time : -roughTicks(edge.span, tick));
  if (from.kind !== to.kind || place(from) < place(to)) return;
  const hint = to === THE_INSTANT ? 'For the rows of the instant alone, write [NOW].' : 'The earlier edge comes first.';
  throw fault(source, token, 'invalid', "a window's range must be longer than zero", hint);
}

function warnOfTriples({ rows }: WrittenWindow, { warnings }: Setting): void {
  if (!rows || rows.keyword.key !== 'TRIPLES') return;
  const hint = 'The window holds that many events, each with all of its triples.';
  warnings.add(rows.keyword, 'TRIPLES counts events here, not triples', hint);
}

/** For a window that does not step along a calendar. `times` are those that it states. */
function warnOfZone({ zone, step }: WrittenWindow, times: readonly Token[], { source, warnings }: Setting): void {
  if (!zone) return;
  if (times.every((token) => /^[^:]*:.*(z|[+-][\d:]+)$/i.test(stringOf(source, token)))) {
    const hint =
      'A zone matters to a step in days or months, and to a time without an offset. ' +
      'Otherwise a day is 24 hours, and ORIGIN aligns the steps.';
    warnings.add(zone, 'ZONE has no effect on this window', hint);
  } else if (step && NANOS_PER_HOUR % (step.nanoseconds || 1n) !== 0n && stringOf(source, zone).includes('/')) {
    const hint = "Only steps in days or months do. If the zone's clocks change, these instants move by an hour there.";
    warnings.add(step.token, `the step ${step.text} does not follow the clocks of ${zone.text}`, hint);
  }
}

function stepOf(written: WrittenSpan, keepsDays: boolean, setting: Setting): Span {
  const step = spanOf(written, 'step', keepsDays, setting);
  if (roughTicks(step, setting.tick) > 0) return step;
  throw fault(setting.source, written.token, 'invalid', "a window's step must be longer than zero");
}

/** All but its selection. */
export function lowerWindow(written: WrittenWindow, setting: Setting): Window {
  const { source } = setting;
  const zone = written.zone && zoneOf(written.zone, source);
  const calendar = usesCalendar(written, source);
  const times: Token[] = [];
  const time = (token: Token): number => {
    times.push(token);
    return timeOf(stringOf(source, token), token, zone ?? UTC, setting, 'Write it like "2026-03-01T06:00:00Z".');
  };
  const edge = (given: WrittenEdge): Edge => {
    if (given.kind === 'at') return { kind: 'at', time: time(given.time) };
    return given.span ? ago(spanOf(given.span, 'range', calendar && zone !== undefined, setting)) : THE_INSTANT;
  };

  const from = written.from ? edge(written.from) : THE_BEGINNING;
  const to = edge(written.to);
  const step = written.step && stepOf(written.step, calendar, setting);
  if (written.origin && !step) throw fault(source, written.origin, 'invalid', 'ORIGIN needs a STEP to count from it');
  const origin = written.origin && time(written.origin);
  const window = { from, to, step, origin, zone: calendar ? zone?.name : undefined, rows: written.rows?.count };

  warnOfTriples(written, setting);
  if (!calendar) warnOfZone(written, times, setting);

  if (from === THE_INSTANT && to === THE_INSTANT) {
    if (written.closed) throw fault(source, written.start, 'invalid', 'a NOW window has no edges for CLOSED to choose');
    return step ? { ...window, closed: 'both' } : { ...window, ...NOW_WINDOW };
  }
  checkStretch(window, written, setting);
  return { ...window, closed: written.closed ?? defaultEdges(window) };
}

/**
 * C-SPARQL's COMPUTED EVERY, for one window. A period that divides the step leaves the window as it is, and adds a
 * second that only gives the instants between. Any other period replaces the step.
 */
export function computedEvery(period: WrittenSpan, written: WrittenWindow, setting: Setting): [Window, Window?] {
  const replaced = lowerWindow({ ...written, step: period }, setting);
  if (!written.step) return [replaced];
  const window = lowerWindow(written, setting);
  const [every, step] = [replaced, window].map((each) => each.step?.ticks ?? 0);
  if (step > every && step % every === 0) {
    const { closed, origin } = window;
    return [window, { from: ago(ticks(1)), to: THE_INSTANT, step: ticks(every), closed, origin }];
  }
  if (every % step !== 0) {
    const message = `COMPUTED EVERY ${period.text} replaces the step of ${written.step.text}`;
    setting.warnings.add(
      period.token,
      message,
      'Neither is a multiple of the other, so the window ends at each instant.',
    );
  }
  return [replaced];
}
