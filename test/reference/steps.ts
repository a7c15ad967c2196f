// A window's own scale of time: seconds, or days or months on a zone's calendar, counted from its origin.

import { SECOND, type Window } from './scenario.js';

const DAY = 86_400 * SECOND;
const MEAN_LENGTHS = { seconds: SECOND, days: DAY, months: 30.44 * DAY };
const FIRST_MONDAY = Date.parse('1970-01-05T00:00:00Z');

const clocks = new Map<string, Intl.DateTimeFormat>();

/** What the zone's clocks show at a time, as though that were UTC. Both are in milliseconds. */
function wallClock(utc: number, timeZone: string): number {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  clocks.set(timeZone, clock);
  return Date.parse(`${clock.format(utc).replace(' ', 'T')}Z`);
}

/** Only for times of day that the zone's clocks neither skip nor repeat. */
export function timeOnClock(wall: number, zone: string): number {
  let utc = wall;
  for (let round = 0; round < 2; round++) utc += wall - wallClock(utc, zone);
  return utc * 1000;
}

export function meanUnit({ calendar }: Window): number {
  return MEAN_LENGTHS[calendar?.unit ?? 'seconds'];
}

/** The time so many units after the window's origin. */
export function timeAt({ calendar, origin, step = 1 }: Window, units: number): number {
  if (!calendar) return (origin ?? 0) + units * SECOND;
  const firstDay = calendar.unit === 'days' && step % 7 === 0 ? FIRST_MONDAY : 0;
  const date = new Date(origin === undefined ? firstDay : wallClock(origin / 1000, calendar.zone));
  if (calendar.unit === 'days') date.setUTCDate(date.getUTCDate() + units);
  else date.setUTCMonth(date.getUTCMonth() + units);
  return timeOnClock(date.getTime(), calendar.zone);
}

/** How many units after the origin the last step at or before `time` is. */
export function latestStep(window: Window, step: number, time: number): number {
  let units = Math.floor((time - (window.origin ?? 0)) / meanUnit(window) / step) * step;
  while (timeAt(window, units + step) <= time) units += step;
  while (timeAt(window, units) > time) units -= step;
  return units;
}
