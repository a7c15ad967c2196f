// The newest rows that a stream has set aside. No query sees them, but `why` can tell what they would have changed.

import type { Value } from '../../values/value.js';
import type { Admission } from './intake.js';
import { RejectedRows } from './rejected-rows.js';

export interface AsideRow {
  readonly kind: 'late' | 'duplicate';
  readonly time: number;
  readonly values: readonly Value[];
  /** Absent for a row that was pushed. */
  readonly file?: string;
  readonly line: number;
  /** That a late row was behind. */
  readonly watermark?: number;
}

const MOST_KEPT = 1000;

function addTo<Row>(kept: Row[], rows: readonly Row[]): void {
  kept.push(...rows.slice(-MOST_KEPT));
  kept.splice(0, kept.length - MOST_KEPT);
}

export class SetAside {
  /** Each kind by itself, so that a flood of duplicates pushes out no late row. */
  readonly late: AsideRow[] = [];
  readonly duplicates: AsideRow[] = [];
  /** `add` leaves these to its caller, who may have to store them first. */
  readonly rejected = new RejectedRows();

  /** Only rows whose time `matters` are kept. */
  add({ chunk, late, behind, duplicates }: Admission, matters?: (time: number) => boolean): void {
    if (late.length + duplicates.length === 0) return;
    const { rows, file, lines } = chunk;
    const kept = (kind: AsideRow['kind'], places: readonly number[], watermarks: readonly number[]): AsideRow[] =>
      [...places.entries()]
        .filter(([, row]) => matters?.(rows.times[row]) ?? true)
        .slice(-MOST_KEPT)
        .map(([at, row]) => {
          const values = rows.vectors.map((vector) => vector[row]);
          return { kind, time: rows.times[row], values, file, line: lines[row], watermark: watermarks.at(at) };
        });
    addTo(this.late, kept('late', late, behind));
    addTo(this.duplicates, kept('duplicate', duplicates, []));
  }
}
