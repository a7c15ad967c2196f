// Loads a table whole, and enforces its key.

import type { RejectedRow } from './chunk.js';

export interface TableReport {
  readonly name: string;
  /** How many rows the table holds. */
  readonly size: number;
  readonly rejected: readonly RejectedRow[];
  readonly duplicates: readonly RejectedRow[];
}
