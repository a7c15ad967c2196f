// A run's input as CSV files.

import { open } from 'node:fs/promises';
import { history } from './history.js';
import { EVENT_WIDTH, HISTORY_WIDTH, toCsv } from './rows.js';
import { traffic } from './traffic.js';

async function writeRows(path, batches, width) {
  const file = await open(path, 'w');
  let count = 0;
  try {
    for (const rows of batches) {
      count += rows.length / width;
      await file.writeFile(toCsv(rows, width));
    }
  } finally {
    await file.close();
  }
  return count;
}

/** Each gives the number of rows. */
export const writeEvents = (path, shape) => writeRows(path, traffic(shape), EVENT_WIDTH);
export const writeHistory = (path, shape) => writeRows(path, history(shape), HISTORY_WIDTH);
