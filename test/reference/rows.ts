// Which rows count: not the late ones, the duplicates, or those with no value in a key column.

import { type Row, SECOND, type Solution, type Source } from './scenario.js';

export function timeOf(row: Row): number {
  return (row.t as number) * SECOND;
}

/** A file is replayed in time order, unless its stream sets a lateness. */
export function arrivalOrder(source: Source): readonly Row[] {
  if (source.kind === 'table' || source.lateness !== undefined) return source.rows;
  return source.rows.toSorted((a, b) => timeOf(a) - timeOf(b));
}

export function acceptedRows(source: Source): Row[] {
  const accepted: Row[] = [];
  const { key, lateness = 0 } = source;
  for (const row of arrivalOrder(source)) {
    if (key?.some((column) => row[column] === null)) continue;
    if (key && accepted.some((earlier) => key.every((column) => earlier[column] === row[column]))) continue;
    if (source.kind === 'stream' && accepted.some((earlier) => timeOf(row) < timeOf(earlier) - lateness * SECOND))
      continue;
    accepted.push(row);
  }
  return accepted;
}

export function distinctRows(solutions: readonly Solution[]): Solution[] {
  return [...new Map(solutions.map((solution) => [Object.entries(solution).sort().join(), solution])).values()];
}
