// Guesses which column has the event time, and its unit and zone.

import { TIME_COLUMN } from '../../plan/catalog.js';
import { plainClock, plainTime } from '../../sources/dialect.js';
import { OntideError } from '../../values/errors.js';
import { formatTimestamp, parseTimestamp, parseZone } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { ColumnType } from '../../values/value.js';
import { UNITS } from '../project/stream-times.js';
import { datesSetting } from './from-file.js';
import { isWritable } from './names.js';
import type { Origin } from './origin.js';
import { columnCalled, firstChunks, havingValue, median } from './sample.js';
import type { Sample, Sampled } from './sample.js';
import { yamlText } from './settings.js';
import type { Guess } from './settings.js';

export interface Time {
  readonly column: Sampled;
  readonly type: ColumnType;
  /** The column with the time of day. */
  readonly clock?: Sampled;
  readonly unit?: Unit;
  /** Its numbers count from some start of its own, and not from 1970. */
  readonly isRelative?: boolean;
  /** Its numbers are dates, such as 20240131. */
  readonly isCompact?: boolean;
}

export interface TimeGuess {
  readonly time?: Time;
  /** All the columns that hold times, which are no measurements. */
  readonly timeLike: readonly Sampled[];
  readonly settings: readonly Guess[];
}

type Unit = keyof typeof MICROS;

const MICROS = { s: 1e6, ms: 1e3, us: 1, ns: 1e-3 };
const UNIT_NAMES = { s: 'seconds', ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds' };
/** From 1980 to 2100, in microseconds. */
const LIKELY = { from: 315e12, to: 4102e12 };
const TIME_WORD = /^(t|ts|dt|at|when|epoch|unix|millis|seen|created|updated|modified)$|time|stamp|date|datum|zeit/;
const PLAIN_NAME =
  /^(t|ts|time|timestamp|datetime|date|datum|zeit|zeitstempel|zeitpunkt|eventtime|observedat|measuredat)$/;
const ELAPSED = /^(t|ts|time|timestamp|zeit|elapsed|elapsedtime|seconds|sec|millis|ms)(s|sec|ms|us|ns)?$/;
const SECONDARY = /^(updated?|modified|created|inserted|ingested|received|stream|end|ende|until|to|bis|arrival)/;
const MINUTE = 60e6;

function isMostly({ present }: Sampled, fits: (text: string) => boolean): boolean {
  const some = present.slice(0, 200);
  return some.length > 0 && some.filter((value) => fits(String(value))).length >= 0.9 * some.length;
}

function middleOf({ present }: Sampled): number {
  return median(present.map(Number)) ?? NaN;
}

/** `isAsked` where the user has named the column, so that its name need not suggest a time. */
function asTime(column: Sampled, { columns }: Sample, origin: Origin, isAsked = false): Time | undefined {
  const { type, words, present, name } = column;
  if (present.length === 0) return undefined;
  if (type === 'date' && !origin.isTyped) {
    const clocks = columns.filter((other) => other.type === 'string' && isMostly(other, (text) => !!plainClock(text)));
    const clock = clocks.find((other) => columns.indexOf(other) > columns.indexOf(column)) ?? clocks.at(0);
    if (clock) return { column, type: 'timestamp', clock };
  }
  if (type === 'timestamp' || type === 'date') return { column, type };
  const isNamed = isAsked || words.some((word) => TIME_WORD.test(word));
  if (type === 'string' && isNamed && isMostly(column, (text) => parseTimestamp(text) !== undefined)) {
    return { column, type: 'timestamp' };
  }
  const isCompact = (text: string): boolean =>
    /^(19|20)\d{6}/.test(text) && !!parseTimestamp(plainTime(text, 'ymd') ?? '');
  const isText = !origin.isTyped && origin.settings.some(({ key }) => key === 'separator');
  if (isNamed && (isText || type === 'string') && !origin.isTyped && isMostly(column, isCompact)) {
    return { column, type: 'timestamp', isCompact: true };
  }
  if (!isNumeric(type)) return undefined;
  const middle = middleOf(column);
  const unit = UNITS.find((each) => middle * MICROS[each] > LIKELY.from && middle * MICROS[each] < LIKELY.to);
  if (unit && (isNamed || /^column\d+$/.test(name))) return { column, type, unit };
  if (!isAsked && (origin.kind === 'broker' || !ELAPSED.test(words.join('')))) return undefined;
  const stated = /(?:^|[^a-z])(ms|millis|[uµ]s|ns)(?:$|[^a-z])/i
    .exec(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))?.[1]
    .toLowerCase();
  const named = stated === 'millis' ? 'ms' : UNITS.find((each) => each === stated?.replace('µ', 'u'));
  return { column, type, unit: named ?? 's', isRelative: true };
}

/** The likeliest first. One that hardly changes is when the rows were exported, and not when they happened. */
function ranked(times: readonly Time[]): Time[] {
  const variety = ({ column, clock }: Time): number => Math.max(column.distinct, clock?.distinct ?? 0);
  const most = Math.max(...times.map(variety));
  const fullest = Math.max(...times.map(({ column }) => column.present.length));
  const score = (time: Time): number =>
    64 * Number(time.column.name === TIME_COLUMN.name) +
    32 * Number(!time.isRelative) +
    16 * Number(time.column.present.length >= 0.9 * fullest) +
    8 * Number(variety(time) >= most / 2 || time.clock !== undefined) +
    2 * Number(PLAIN_NAME.test(time.column.words.join(''))) -
    Number(SECONDARY.test(time.column.words.join('')));
  return times.toSorted((a, b) => score(b) - score(a));
}

function valueOf({ column, clock, unit }: Time): Guess['value'] & {} {
  if (!clock && !unit) return column.name;
  return new Map([['column', column.name], clock ? ['clock', clock.name] : ['unit', unit ?? '']]);
}

function timeSetting(time: Time, rival: Time | undefined): Guess {
  const { column, clock, unit, isRelative } = time;
  let note = clock ? 'When a row happened: the date, and the time of day.' : 'When a row happened.';
  const doubts = rival
    ? [`${rival.column.name} holds times too. For those, start again with --time ${yamlText(rival.column.name)}.`]
    : [];
  if (unit && !isRelative) {
    const [first] = column.present;
    note += ` It counts ${UNIT_NAMES[unit]} from 1970, so ${String(first)} is ${formatTimestamp(Math.floor(Number(first) * MICROS[unit]))}.`;
  }
  if (isRelative) {
    doubts.push(
      `Its numbers are too small for dates, so they are taken for ${UNIT_NAMES[unit ?? 's']} after the start of 1970. The unit can be s, ms, us or ns.`,
    );
  }
  return { key: 'time', value: valueOf(time), note, doubt: doubts.join(' ') || undefined };
}

/** By how many microseconds the rows' times are ahead of the clock, where they come least late. */
function leadOf(times: readonly number[], arrivals: readonly number[]): number {
  return times.reduce((lead, time, row) => Math.max(lead, time - (arrivals[row] ?? Infinity)), -Infinity);
}

/** A live source that states no zone shows it by how far its times are from the clock. */
function zoneByClock(lead: number): string | undefined {
  const minutes = 30 * Math.round(lead / MINUTE / 30);
  if (Math.abs(lead - minutes * MINUTE) > 2 * MINUTE || Math.abs(minutes) > 14 * 60) return undefined;
  if (minutes === 0) return 'UTC';
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (minutes === -new Date().getTimezoneOffset() && parseZone(timeZone)) return timeZone;
  const parts = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return (minutes < 0 ? '-' : '+') + parts.map((part) => String(part).padStart(2, '0')).join(':');
}

function arrivalSetting(reason: string): Guess {
  return {
    key: 'time',
    note: `${reason}, so each row is stamped when it arrives. Rows that arrive together, as all of a replayed file do, share a stamp, and a sensor's equal readings among them count once. To use a column, start again with --time NAME.`,
  };
}

/** The part of the sample that a stream would take. */
export function timedRows(origin: Origin, sample: Sample, asked?: string): Sample {
  const times = ranked(sample.columns.flatMap((column) => asTime(column, sample, origin) ?? []));
  const column = asked === undefined ? times.at(0)?.column : columnCalled(sample, asked, '--time');
  const share = (column?.present.length ?? 0) / sample.size;
  return column && share >= 0.5 && share < 1 ? havingValue(sample, column) : sample;
}

export async function guessTime(origin: Origin, sample: Sample, asked?: string): Promise<TimeGuess> {
  const { stream, columns } = sample;
  if (stream.isTrace) {
    const column = columnCalled(sample, stream.source.time ?? '', 'the trace');
    const time = { column, type: column.type, unit: 's', isRelative: true } as const;
    // Where a trace states no unit, its times count ticks.
    if (
      stream.timeUnit !== stream.tick ||
      (await origin.open([timeSetting(time, undefined)]).catch(() => undefined)) === undefined
    ) {
      return { time, timeLike: [column], settings: [{ key: 'time', note: 'The trace states the unit of its times.' }] };
    }
    const found = asTime(column, sample, origin, true) ?? time;
    return { time: found, timeLike: [column], settings: [timeSetting(found, undefined)] };
  }
  const times = ranked(columns.flatMap((column) => asTime(column, sample, origin) ?? []));
  const timeLike = times.flatMap(({ column, clock, isRelative }, i) =>
    isRelative && i > 0 ? [] : clock ? [column, clock] : [column],
  );
  const full = times.filter(({ column }) => column.present.length >= sample.size / 2);
  const time = asked === undefined ? full.at(0) : asTime(columnCalled(sample, asked, '--time'), sample, origin, true);
  if (!time && asked !== undefined) throw new OntideError('invalid', `column ${asked} holds no times`);
  if (!time)
    return { timeLike, settings: origin.kind === 'broker' ? [arrivalSetting('The messages have no time')] : [] };

  const rival = asked === undefined ? full.find((other) => other !== time && !other.isRelative) : undefined;
  const settings = [...(time.isCompact ? datesSetting({ value: 'ymd' }) : []), timeSetting(time, rival)];
  const timesIn = async (zone: string): Promise<number[]> => {
    const types = new Map(
      stream.source.columns
        .filter(({ name }) => isWritable(name))
        .map(({ name, type }) => [name, name === time.column.name ? time.type : type]),
    );
    const more = [
      { key: 'zone', value: zone, note: '' },
      { key: 'columns', value: types, note: '' },
    ];
    const opened = await origin.open([...sample.settings, ...settings, ...more]);
    return (await firstChunks(origin.read(opened), origin.arrivals?.length ?? 1)).flatMap(({ rows }) => [
      ...rows.times,
    ]);
  };
  const inUtc = await timesIn('UTC');
  const isZoned = time.unit !== undefined || (await timesIn('+01:00')).at(0) === inUtc.at(0);
  const lead = origin.arrivals ? leadOf(inUtc, origin.arrivals) : -Infinity;
  const zone = isZoned ? undefined : zoneByClock(lead);
  if (zone === undefined && lead > 4 * MINUTE && asked === undefined) {
    const doubt = `${time.column.name} is ahead of this machine's clock, and a server rejects such rows. If that is meant, start again with --time ${yamlText(time.column.name)}, and add future: P3650D.`;
    return { timeLike, settings: [{ ...arrivalSetting('The times lie in the future'), doubt }] };
  }
  const zoneSetting = {
    key: 'zone',
    value: zone ?? 'UTC',
    note: zone ? 'The times state no zone, and agree with the clock in this one.' : 'For times that state no zone.',
    doubt: zone
      ? undefined
      : 'The times state no zone. If they are local times, name their zone, as in zone: Europe/Berlin.',
  };
  return { time, timeLike: [...timeLike, time.column], settings: isZoned ? settings : [...settings, zoneSetting] };
}
