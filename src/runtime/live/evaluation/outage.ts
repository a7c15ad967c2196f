// A live query waits out the outage of a database that it looks rows up in. Its rows wait with it.

import { setTimeout as sleep } from 'node:timers/promises';
import { OntideError } from '../../../values/errors.js';

const PAUSE_MS = 500;

export async function retry(error: unknown): Promise<void> {
  if (!(error instanceof OntideError) || error.code !== 'io') throw error;
  await sleep(PAUSE_MS, undefined, { ref: false });
}
