// The benchmark command's options for Linear Road.

import { readShape, SHAPE_OPTIONS } from './shape.js';

/** The Lav reaches five minutes back from the start of a minute, and a sixth lets the first reports settle. */
const LEAST_WARM_MINUTES = 6;
/** The L-rating that is aimed for. */
export const TARGET = { expressways: 50, timedMinutes: 10 };
const REPLAY_EXPRESSWAYS = 10;

/** For `parseArgs`. */
export const ROAD_OPTIONS = {
  ...SHAPE_OPTIONS,
  'timed-minutes': { type: 'string' },
  'warm-minutes': { type: 'string' },
  'on-disk': { type: 'boolean' },
  'history-dir': { type: 'string' },
};

export const ROAD_USAGE = `Options for Linear Road:
  --expressways L    ${REPLAY_EXPRESSWAYS} for road-replay, ${TARGET.expressways} for road-rating
  --minutes N        the length of the run (180); also --density X (1), --segments N (100), --seed N (1)
  --timed-minutes N  road-rating: the last minutes of the run, which go at the real pace (${TARGET.timedMinutes})
  --warm-minutes N   road-rating: the minutes before those that are pushed unpaced (all; at least ${LEAST_WARM_MINUTES})
  --on-disk          road-replay: files in place of pipes, so that Ontide runs alone; 2 GB an expressway
  --history-dir DIR  keeps the toll history there for the next run`;

function minutesOf(values, option, fallback, least, most) {
  const minutes = Number(values[option] ?? fallback);
  if (Number.isInteger(minutes) && minutes >= least && minutes <= most) return minutes;
  throw new Error(`--${option} must be a whole number from ${least} to ${most}.`);
}

export function readRoad(values) {
  const [replay, rating] = [REPLAY_EXPRESSWAYS, TARGET.expressways].map((expressways) =>
    readShape(values, { expressways }),
  );
  const timed = minutesOf(values, 'timed-minutes', Math.min(TARGET.timedMinutes, rating.minutes), 1, rating.minutes);
  const before = rating.minutes - timed;
  const warm = minutesOf(values, 'warm-minutes', before, Math.min(LEAST_WARM_MINUTES, before), before);
  return {
    historyDir: values['history-dir'],
    replay: { shape: replay, isOnDisk: values['on-disk'] === true },
    rating: { shape: rating, timedMinutes: timed, warmMinutes: warm },
  };
}
