// What a live service asks of whoever subscribes to a query.

import type { MonitorSettings } from '../../../plan/catalog.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import type { Delivery } from './delivery.js';

export interface QueryHeading {
  readonly vars: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** Of the ontology and static data, as they now are. */
  readonly version: number;
  /** Resumes it before it has been told of any time. Absent if subscribing anew would lose nothing. */
  readonly after?: string;
  /** The same for as long as the rows are kept: that is with a store, and otherwise until a restart. */
  readonly epoch: string;
}

/** As `after`: from the first instant that the query gave, or would have given. */
export const START = 'start';

/** Why a subscription ended, when its subscriber did not end it. */
export interface Ending {
  /** `internal` is a fault in Ontide. */
  readonly code: OntideError['code'] | 'removed' | 'replaced' | 'stopped' | 'internal';
  readonly diagnostic: Diagnostic;
  /** The `after` with which it can subscribe again. */
  readonly after?: string;
}

export const CLOSED: Ending = { code: 'stopped', diagnostic: { message: 'the service has stopped' } };

/** What was asked came too late for this run of the service, and may be asked of the next. */
export class Stopped extends OntideError {
  constructor() {
    super('invalid', CLOSED.diagnostic.message);
  }
}

/** History does not reach back as far as was asked. */
export class OutOfReach extends OntideError {
  /** With which a subscription can be served. */
  readonly after: string;

  constructor(message: string, hint: string, after: string) {
    super('limit', message, undefined, hint);
    this.after = after;
  }
}

export function endingFor(error: unknown): Ending {
  if (error instanceof Stopped) return CLOSED;
  if (error instanceof OutOfReach) return { code: error.code, diagnostic: error, after: error.after };
  if (error instanceof OntideError) return { code: error.code, diagnostic: error };
  const message = `a fault in Ontide: ${error instanceof Error ? error.message : String(error)}`;
  return { code: 'internal', diagnostic: { message } };
}

export interface Subscriber {
  /** Comes before all else. */
  subscribed(heading: QueryHeading): void;
  /** An OntideError from here ends this subscription alone. */
  results(delivery: Delivery): void;
  /** One that has this is given `results` once, as a snapshot, and from then on each answer that differs from the last. */
  changes?(delivery: Delivery): void;
  /** All instants up to this one have been given. */
  progress(time: string, version: number): void;
  /** The answers from this version on lack something. */
  warned(warning: Diagnostic, version: number): void;
  /** Nothing follows. */
  ended(ending: Ending): void;
  /** About how many bytes it has been given and has not yet read. */
  backlog(): number;
}

export type SubscriptionRequest = (
  | { readonly query: string }
  /** `name` is what messages call it, unless the text has a `REGISTER` name. */
  | ({ readonly text: string; readonly name: string } & MonitorSettings)
) & {
  readonly after?: string | Date;
};

/** For a query that reads one which has stopped, itself or through others. */
export function upstreamEnding(name: string, { code, diagnostic: { message, hint } }: Ending): Ending {
  return { code, diagnostic: { message: `query ${name}, which is upstream, has stopped: ${message}`, hint } };
}
