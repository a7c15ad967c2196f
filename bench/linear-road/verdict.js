// Prints what the validator found.

import { printRow, whole } from '../report.js';

const COUNTS = { right: 'right', aboveZero: 'of them above 0', wrong: 'wrong', missing: 'missing', extra: 'extra' };

export function printTallies(tallies) {
  printRow('answers', ...Object.values(COUNTS));
  for (const [query, tally] of Object.entries(tallies)) {
    const cell = (count) => (query === 'accidents' && count === 'aboveZero' ? '-' : whole(tally[count]));
    printRow(query, ...Object.keys(COUNTS).map(cell));
  }
  for (const [query, { examples }] of Object.entries(tallies)) {
    for (const example of examples) console.log(`${query}: ${example}`);
  }
}

/** A line for each query that has an answer at fault. */
export function faultsOf(tallies) {
  return Object.entries(tallies)
    .filter(([, { wrong, missing, extra }]) => wrong + missing + extra > 0)
    .map(([query, { wrong, missing, extra }]) => `${query} has ${wrong} wrong, ${missing} missing, ${extra} extra`);
}
