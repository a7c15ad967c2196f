// What reasoning makes of each written axiom: all of it, a part, or nothing.

import type { Term } from '../../values/term.js';
import type { Statement } from '../axiom.js';
import type { Omission } from './expression.js';

export interface Usage {
  readonly statement: Statement;
  /** The classes and properties that the part in use gives facts of, or checks. None if no part is in use. */
  readonly terms: readonly Term[];
  readonly omissions: readonly Omission[];
}

export type Status = 'used' | 'partly used' | 'unused';

export function statusOf({ terms, omissions }: Usage): Status {
  if (omissions.length === 0) return 'used';
  return terms.length > 0 ? 'partly used' : 'unused';
}

/** In words, each kind of part once. */
export function leftOut(omissions: readonly Omission[]): string {
  return [...new Set(omissions.map(({ part }) => part))].join('; ');
}
