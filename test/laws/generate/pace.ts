// How fast a scenario's time goes: by seconds, or slowly enough for days or months to pass.

import type { Window } from '../../reference/scenario.js';
import type { Dice } from './dice.js';

export interface Pace {
  /** In seconds since the epoch. */
  readonly start: number;
  /** Times and lengths are multiples of so many seconds. */
  readonly beat: number;
  readonly calendar?: Window['calendar'];
}

const HOUR = 3600;

/**
 * Each a little before its clocks change, if they do; Lord Howe's change by half an hour. All are long past, since a
 * live stream rejects rows from the future.
 */
const PLACES = [
  ['Europe/Berlin', '2019-03-29T23:00:00Z'],
  ['Europe/Berlin', '2019-10-25T22:00:00Z'],
  ['America/New_York', '2019-11-01T04:00:00Z'],
  ['Australia/Lord_Howe', '2019-10-03T13:30:00Z'],
  ['Asia/Kolkata', '2020-02-27T18:30:00Z'],
  ['UTC', '2019-12-30T00:00:00Z'],
];

export function randomPace(dice: Dice): Pace {
  if (dice.chance(0.87)) return { start: dice.pick([0, 0, -12, 1_700_000_000]), beat: 1 };
  const [zone, time] = dice.pick(PLACES);
  const [unit, hours] = dice.pick([
    ['days', 6],
    ['days', 23],
    ['months', 7 * 24],
  ]);
  return { start: Date.parse(time) / 1000, beat: hours * HOUR, calendar: { unit, zone } };
}
