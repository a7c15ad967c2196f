// What an explanation is made of. These shapes are the JSON that users get.

import { uniqueBy } from '../../values/collections.js';
import type { Diagnostic, Location } from '../../values/errors.js';
import type { FaultCode } from '../warnings/finding.js';

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export interface SourceRow {
  readonly kind: 'stream' | 'table';
  readonly source: string;
  /** Absent where the row was pushed, or the row log has not kept its place. */
  readonly file?: string;
  readonly line?: number;
  readonly time?: string;
  /** By column, as text. An event of an RDF stream has none. */
  readonly values: Readonly<Record<string, string | null>>;
  /** What else is to be said of it, such as why it was set aside. */
  readonly note?: string;
}

export interface MappingUse extends Place {
  /** Of the triples map, or its mappingId. */
  readonly name?: string;
}

export interface AxiomUse extends Place {
  readonly kind: string;
  readonly text: string;
}

/** A node of the tree that leads from an answer down to rows. */
export interface Step {
  readonly kind: 'pattern' | 'fact' | 'axiom' | 'filter' | 'group' | 'solution' | 'path' | 'absent' | 'note';
  readonly text: string;
  /** By which a fact follows from those in `because`. */
  readonly axiom?: AxiomUse;
  /** Which makes a fact of `rows`. */
  readonly mapping?: MappingUse;
  readonly rows?: readonly SourceRow[];
  /** Where a static triple is written. */
  readonly document?: Place;
  /** The question to ask next, of a row that another query gave. */
  readonly upstream?: { readonly query: string; readonly time: string };
  readonly because?: readonly Step[];
}

export type ReasonCode =
  | FaultCode
  | 'no-match'
  | 'outside-window'
  | 'unused-axiom'
  | 'filter'
  | 'having'
  | 'not-exists'
  | 'minus'
  | 'limit'
  | 'aggregate-value'
  | 'other-value'
  | 'invalid-triple'
  | 'late-row'
  | 'duplicate-row'
  | 'window-open'
  | 'not-an-instant'
  | 'not-retained'
  | 'given-earlier'
  | 'not-removed';

/** The step that fails. */
export interface Reason extends Diagnostic {
  readonly code: ReasonCode;
  /** The rows that it speaks of. */
  readonly rows?: readonly SourceRow[];
  /** The streams that hold a window open. */
  readonly streams?: readonly string[];
  /** The query to ask about next. */
  readonly upstream?: { readonly query: string };
  /** Those nearest to a time that is none. */
  readonly instants?: readonly string[];
  /** What matches, where that is the trouble. */
  readonly because?: readonly Step[];
  /** Why each other branch of a UNION fails. */
  readonly others?: readonly Reason[];
}

export function placeOf({ file, line, column }: Location): Place {
  return { file, line, column };
}

export function allSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => [step, ...allSteps(step.because ?? [])]);
}

export function eachOnce<T>(items: readonly T[]): T[] {
  return uniqueBy(items, (item) => JSON.stringify(item));
}

export function rowsIn(steps: readonly Step[]): SourceRow[] {
  return eachOnce(allSteps(steps).flatMap(({ rows = [] }) => rows));
}
