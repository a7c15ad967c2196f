// What a file gives an RML mapping: its items, and the values that a reference has in each.

import type { Reference } from '../../mapping/read/triples-map.js';
import type { ColumnType, Value } from '../../values/value.js';

export interface Cell {
  readonly type: ColumnType;
  readonly value: Value;
}

export interface Items {
  readonly size: number;
  /** For each item, its values that are not missing. */
  readonly valuesOf: (reference: Reference) => (readonly Cell[])[];
}
