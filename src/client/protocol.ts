// The JSON that the server and its clients exchange. The server's own messages are checked against these types.

import type * as contract from '../runtime/contract.js';
import type { ErrorCode as InputCode } from '../values/errors.js';

export type { Mend, Receipt, Resent } from '../runtime/contract.js';

/** A client's name for one of its subscriptions or pushes. */
export type Id = string | number;

/** As `after`, it is before all instants. */
export const START = 'start';

/** Starts the WebSocket subprotocol that carries a token, since a browser can set no header there. */
export const TOKEN_PROTOCOL = 'bearer.';

/** Whole answers, or a snapshot and then what is added and removed. */
export type Mode = 'results' | 'changes';

/** The last four say why a subscription has ended. `internal` is a fault in Ontide. */
export type ErrorCode = InputCode | 'removed' | 'replaced' | 'stopped' | 'internal';

/** As in SPARQL's JSON results. */
export interface Term {
  readonly type: 'uri' | 'literal' | 'bnode';
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

/** An unbound variable is left out. */
export type Binding = Record<string, Term>;

export interface Remark {
  /** With the hint, if there is one. */
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** One that a stream keeps until it is sent again or dismissed. With no `file`, it was pushed. */
export interface RejectedRow extends Remark {
  readonly id: number;
  /** When it was rejected, by the clock. */
  readonly time: string;
  readonly line: number;
  /** For a row of CSV, the names of its cells. */
  readonly header?: string;
  /** Absent if it was too long to keep, or is no whole row. */
  readonly text?: string;
}

interface Instant {
  readonly query: string;
  /** In UTC. Absent for a query that reads no stream. */
  readonly time?: string;
  /** Of the ontology and static data under which it was computed. */
  readonly version: number;
}

/** What a query gives at one instant. Among changes it is a snapshot, which replaces all that came before. */
export interface Answer extends Instant {
  readonly type: 'results';
  readonly bindings: Binding[];
}

/** How an instant's answer differs from the one before, as bags. */
export interface Changes extends Instant {
  readonly type: 'changes';
  readonly added: Binding[];
  readonly removed: Binding[];
}

/** All instants up to this one have been given. */
export interface Progress {
  readonly type: 'progress';
  readonly time: string;
  readonly version: number;
}

export interface Subscribed {
  readonly type: 'subscribed';
  readonly vars: readonly string[];
  readonly warnings: readonly Remark[];
  readonly version: number;
  /** With which to resume before any other message has come. Absent if subscribing anew loses nothing. */
  readonly after?: string;
  /** It differs after a restart that has not kept the rows. */
  readonly epoch?: string;
}

export interface Warning extends Remark {
  readonly type: 'warning';
  readonly version: number;
}

export interface Refusal extends Remark {
  readonly type: 'error';
  readonly code: ErrorCode;
  /** With which it can subscribe again. */
  readonly after?: string;
}

export type SubscriptionMessage = Subscribed | Answer | Changes | Progress | Warning | Refusal;

export type ServerMessage = { readonly id?: Id } & (
  SubscriptionMessage | ({ readonly type: 'ack' } & contract.Receipt) | { readonly type: 'pong' }
);

export interface Subscribe {
  readonly type: 'subscribe';
  readonly query?: string;
  readonly text?: string;
  readonly name?: string;
  readonly on?: string;
  readonly origin?: string;
  readonly after?: string;
  readonly mode?: Mode;
}

/** The body of an HTTP error. */
export interface Problem {
  readonly detail: string;
  readonly code: ErrorCode;
  readonly line?: number;
  readonly column?: number;
}

export type ChangeReport = contract.ChangeReport<Binding, Remark>;
