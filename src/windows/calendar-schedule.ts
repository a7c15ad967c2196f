// Instants that are days or months apart on a zone's calendar, and so at the same time of day there.

import type { Span } from '../plan/window.js';
import { dateOfDays, MEAN_DAYS_PER_MONTH, monthsLater, SECONDS_PER_DAY } from '../values/calendar.js';
import type { Tick, Zone } from '../values/time.js';
import { parseZone, UTC } from '../values/time.js';
import type { Schedule } from './schedule.js';

/** 1970-01-05, so that weeks start on a Monday. */
const FIRST_MONDAY = 4;
const NO_SPAN: Span = { months: 0, days: 0, ticks: 0 };

/** Offsets differ by less than a day, so one of those in force a day either side leads to the time. */
function localSeconds(utc: number, zone: Zone): number {
  const guesses = [0, -1, 1].map((days) => utc + days * SECONDS_PER_DAY).map((near) => utc + near - zone.toUtc(near));
  return guesses.find((local) => zone.toUtc(local) === utc) ?? guesses[0];
}

export class CalendarSchedule implements Schedule {
  readonly #step: Span;
  readonly #zone: Zone;
  readonly #ticksPerSecond: number;
  /** The origin on the zone's clock: its day, its second of that day, and the ticks left over. */
  readonly #day: number;
  readonly #second: number;
  readonly #fraction: number;

  constructor(step: Span, tick: Tick, origin?: number, zone?: string) {
    this.#step = step;
    this.#zone = (zone === undefined ? undefined : parseZone(zone)) ?? UTC;
    this.#ticksPerSecond = 1e9 / tick;
    const utc = Math.floor((origin ?? 0) / this.#ticksPerSecond);
    const firstDay = step.months === 0 && step.days % 7 === 0 ? FIRST_MONDAY : 0;
    const local = origin === undefined ? firstDay * SECONDS_PER_DAY : localSeconds(utc, this.#zone);
    this.#day = Math.floor(local / SECONDS_PER_DAY);
    this.#second = local - this.#day * SECONDS_PER_DAY;
    this.#fraction = (origin ?? 0) - this.#ticksOf(utc);
  }

  latest(time: number): number {
    return this.#timeOf(this.#indexPast(time, NO_SPAN) - 1, NO_SPAN);
  }

  next(time: number): number {
    return this.firstPast(time, NO_SPAN);
  }

  before(instant: number, span: Span): number {
    return this.#timeOf(this.#indexPast(instant, NO_SPAN) - 1, span);
  }

  firstPast(time: number, span: Span): number {
    return this.#timeOf(this.#indexPast(time, span), NO_SPAN);
  }

  /** Counted from the origin and not from the instant, so that a month before 28 February can be 31 January. */
  #timeOf(index: number, ago: Span): number {
    const { months, days } = this.#step;
    const date = dateOfDays(this.#day + index * days);
    const day = monthsLater(date, index * months - ago.months) - ago.days;
    return this.#ticksOf(this.#zone.toUtc(day * SECONDS_PER_DAY + this.#second)) + this.#fraction - ago.ticks;
  }

  #indexPast(time: number, ago: Span): number {
    const daysIn = ({ months, days }: Span): number => months * MEAN_DAYS_PER_MONTH + days;
    const day = (time + ago.ticks) / this.#ticksPerSecond / SECONDS_PER_DAY + daysIn(ago);
    let index = Math.floor((day - this.#day) / daysIn(this.#step));
    while (this.#timeOf(index, ago) > time) index--;
    while (this.#timeOf(index, ago) <= time) index++;
    return index;
  }

  #ticksOf(seconds: number): number {
    return Math.floor(seconds * this.#ticksPerSecond);
  }
}
