// The toll history: what each vehicle of a run spent on each of the days before it.

import { scramble } from './random.js';
import { HISTORY_WIDTH, Rows } from './rows.js';
import { DAYS, vehicleCount } from './shape.js';

const VEHICLES_A_BATCH = 1000;
/** A vehicle stays at home on one day in this many, and then has no row. */
const DAYS_FOR_ONE_AT_HOME = 32;

const drawOf = ({ seed }, vid, day) => scramble(scramble(vid ^ scramble(seed)) + day);

/** The expressway that a vehicle used on a day, if it drove. */
export const expresswayOf = (shape, vid, day) => (drawOf(shape, vid, day) >> 12) % shape.expressways;

/** Yields batches of rows, each of which lasts until the next is asked for. */
export function* history(shape) {
  const rows = new Rows(HISTORY_WIDTH);
  const vehicles = vehicleCount(shape);
  for (let first = 0; first < vehicles; first += VEHICLES_A_BATCH) {
    for (let vid = first; vid < Math.min(vehicles, first + VEHICLES_A_BATCH); vid++) addDays(shape, vid, rows);
    yield rows.take();
  }
}

function addDays(shape, vid, rows) {
  for (let day = 1; day <= DAYS; day++) {
    const draw = drawOf(shape, vid, day);
    if (draw % DAYS_FOR_ONE_AT_HOME === 0) continue;
    const at = rows.add();
    const { values } = rows;
    values[at] = vid;
    values[at + 1] = day;
    values[at + 2] = expresswayOf(shape, vid, day);
    values[at + 3] = (draw >> 5) % 100;
  }
}
