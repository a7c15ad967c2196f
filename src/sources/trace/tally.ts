// Counts what kinds of value the names of a trace have, for the columns whose types are to be inferred.

import { Kind, kindOfNumeral } from '../column-tally.js';
import type { ColumnTally } from '../column-tally.js';
import type { Spelling, TraceEvent, TraceFault, TraceSink } from './splitter.js';
import { asNumeral } from './values.js';

interface Slot {
  /** Undefined where the type is known. */
  readonly tally: ColumnTally | undefined;
}

function kindOf(spelling: Spelling, event: TraceEvent): Kind {
  if (spelling === 'integer') return Kind.integer;
  if (spelling === 'fraction') return Kind.double;
  if (spelling !== 'text') return Kind.boolean;
  const text = event.text() ?? '';
  const kind = text.startsWith('"') ? Kind.text : kindOfNumeral(asNumeral(text));
  return kind === Kind.integer || kind === Kind.double || kind === Kind.notFinite ? kind : Kind.text;
}

export class TraceTally implements TraceSink<Slot> {
  hasEvent = false;
  /** Whether some time is no whole number. */
  hasFractions = false;
  firstFault: TraceFault | undefined;
  readonly #meet: (name: string) => ColumnTally | undefined;

  constructor(meet: (name: string) => ColumnTally | undefined) {
    this.#meet = meet;
  }

  slotFor(name: string): Slot {
    return { tally: this.#meet(name) };
  }

  event({ tally }: Slot, event: TraceEvent): void {
    this.hasEvent = true;
    if (typeof event.time === 'string' && event.time.includes('.')) this.hasFractions = true;
    tally?.add(kindOf(event.spelling, event));
  }

  brokenLine(fault: TraceFault): void {
    this.firstFault ??= fault;
  }
}
