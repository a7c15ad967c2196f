// Faults while a monitor runs: as the value of an event or a variable, and as the error that ends the monitor.

import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { isStackOverflow } from '../../values/nesting.js';
import type { Integer } from '../../values/value.js';
import { ValueFault } from '../data/fault.js';
import type { PlainValue } from '../data/plain.js';
import { fromPlain, toPlain } from '../data/plain.js';
import type { MonitorValue } from '../data/value.js';

/** A place in a specification at which something may fail. */
export interface Site {
  readonly stream: string;
  readonly location: Location;
}

/** Stands in for a value that could not be worked out. Reading it throws it. */
export class Fault {
  constructor(
    readonly message: string,
    readonly site: Site,
  ) {}
}

export type Outcome = MonitorValue | Fault;

/** What was caught, as a value. Anything else, such as a stack overflow, is thrown on. */
export function asFault(caught: unknown, site: Site): Fault {
  if (caught instanceof Fault) return caught;
  if (caught instanceof ValueFault) return new Fault(caught.message, site);
  throw caught;
}

/** What stands in for a stack overflow where calls take no stack. */
export class TooDeep extends Error {}

export function isTooDeep(caught: unknown): boolean {
  return caught instanceof TooDeep || isStackOverflow(caught);
}

/** Ends a monitor. The message leaves `time`, which is in the monitor's units, to whoever knows how to print it. */
export class MonitorError extends OntideError {
  constructor(
    { message, site }: Fault,
    readonly time: Integer,
  ) {
    super('invalid', `${message}, in ${site.stream}`, site.location);
  }
}

export type SavedOutcome = PlainValue | { readonly fault: string; readonly site: Site } | undefined;

export function saveOutcome(outcome: Outcome | undefined): SavedOutcome {
  if (outcome instanceof Fault) return { fault: outcome.message, site: outcome.site };
  return outcome === undefined ? undefined : toPlain(outcome);
}

export function restoreOutcome(saved: SavedOutcome): Outcome | undefined {
  if (typeof saved === 'object' && saved !== null && 'fault' in saved) return new Fault(saved.fault, saved.site);
  return saved === undefined ? undefined : fromPlain(saved);
}
