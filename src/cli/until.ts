// The flag `--until`.

import { readTime } from '../runtime/clock.js';
import { OntideError } from '../values/errors.js';
import type { Tick } from '../values/time.js';
import { UsageError } from './report.js';

export function readUntil(text: string, tick: Tick): number {
  try {
    return readTime(text, '--until', tick);
  } catch (error) {
    throw error instanceof OntideError ? new UsageError(error.message, error.hint) : error;
  }
}
