// The L-rating: whether a server keeps Linear Road's deadlines at L expressways, over the busiest minutes.

import { printRow, whole } from '../../report.js';
import { TARGET } from '../options.js';
import { describeShape, FULL } from '../shape.js';
import { stopwatch } from '../stopwatch.js';
import { faultsOf, printTallies } from '../verdict.js';
import { DEADLINES } from './delays.js';
import { drive } from './driver.js';

const isFullSize = (shape) => ['minutes', 'density', 'segments'].every((name) => shape[name] === FULL[name]);
const shown = (number, format) => (Number.isFinite(number) ? format(number) : '-');
const twoPlaces = (number) => shown(number, (known) => known.toFixed(2));

function printFigures({ rows, seconds, usage, delays }) {
  printRow('', 'rows/s', 'server cores', 'driver cores', 'server peak MB');
  const cores = [usage.serverCores, usage.driverCores].map(twoPlaces);
  printRow('while timed', whole(rows / seconds), ...cores, shown(usage.megabytes, whole));
  printRow('delay in seconds', 'median', 'p99', 'longest', 'deadline', 'answers late');
  for (const [query, deadline] of Object.entries(DEADLINES)) {
    const quantiles = [0.5, 0.99, 1].map((share) => twoPlaces(delays[query].quantile(share)));
    printRow(query, ...quantiles, `${deadline}`, whole(delays[query].countOver(deadline)));
  }
}

export function* missesOf({ seconds, tallies, delays }, timedMinutes) {
  if (seconds < 60 * timedMinutes) yield `the server fell so far behind that the rows were stopped after ${seconds} s`;
  for (const [query, deadline] of Object.entries(DEADLINES)) {
    const late = delays[query].countOver(deadline);
    if (late > 0) yield `${whole(late)} ${late === 1 ? 'answer' : 'answers'} of ${query} took over ${deadline} s`;
  }
  yield* faultsOf(tallies);
}

/** Yields the targets that are missed. */
export async function* roadRating({ folder, road }) {
  const { shape, timedMinutes, warmMinutes } = road.rating;
  console.log(`\nLinear Road at the real pace: ${describeShape(shape)}, with the last ${timedMinutes} timed`);
  const skipped = shape.minutes - timedMinutes - warmMinutes;
  if (skipped > 0) {
    console.log(`The first ${skipped} minutes are not pushed. The windows are full and the history is whole, but the
balances lack those minutes' charges, so the server holds fewer accounts, and a younger heap, than after a whole run.`);
  }
  const result = await drive({ folder, historyDir: road.historyDir, ...road.rating }, stopwatch());
  printFigures(result);
  printTallies(result.tallies);
  const misses = [...missesOf(result, timedMinutes)];
  if (misses.length === 0) console.log(`Every deadline is met at L = ${shape.expressways}.`);
  if (shape.expressways < TARGET.expressways || timedMinutes < TARGET.timedMinutes || !isFullSize(shape)) {
    console.log(`The target is larger: L = ${TARGET.expressways}, for ${TARGET.timedMinutes} minutes of a full run.`);
  }
  yield* misses;
}
