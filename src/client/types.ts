// What users see of a client. It names no type of the DOM or of Node, so that it compiles with either or neither.

import type * as contract from '../runtime/contract.js';
import type { ClientError } from './errors.js';
import type {
  Answer,
  Binding,
  ChangeReport,
  Changes,
  Mend,
  Progress,
  Receipt,
  RejectedRow,
  Remark,
  Resent,
} from './protocol.js';

/** An `AbortSignal`. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface Abortable {
  readonly signal?: Signal;
}

/** Of the socket, which is open only while there are subscriptions. */
export type ConnectionState = 'idle' | 'connecting' | 'connected' | 'reconnecting';

export interface ClientOptions {
  /** For a server that has tokens. */
  readonly token?: string;
  /** `reconnecting` comes with its cause. */
  readonly onState?: (state: ConnectionState, cause?: ClientError) => void;
  /** Milliseconds of silence after which a connection is taken for dead. 30,000 by default. */
  readonly timeout?: number;
}

/** The loop that reads the subscription calls these between its answers, in the order in which things happened. */
export interface SubscriptionListeners {
  readonly onProgress?: (progress: Progress) => void;
  /** For those that come after the subscription has begun. */
  readonly onWarning?: (warning: Remark) => void;
  /** With this, a subscription goes on past instants that it cannot be given. Without it, iteration throws. */
  readonly onGap?: (gap: ClientError) => void;
}

interface TextOptions extends MonitorOptions {
  readonly text: string;
  /** The `query` of its answers, unless the text names itself. Of a monitor, the output to give. */
  readonly name?: string;
}

export type SubscribeOptions = ({ readonly query: string } | TextOptions) &
  SubscriptionListeners &
  Abortable & {
    /** Gives every instant after this time, or with `start` from the first, and then goes on live. */
    readonly after?: string | Date;
  };

export type Subscription<Item = Answer> = contract.Subscription<Item, Remark>;
export type QueryResult = contract.QueryResult<Binding, Remark>;
export type MonitorOptions = contract.MonitorOptions;
export type ChangeOptions = contract.ChangeOptions & Abortable;

export interface PushOptions extends Abortable {
  /** It follows the rows. */
  readonly watermark?: string | Date;
  /** An idempotency key of your own, for retries that outlast this process. */
  readonly key?: string;
}

export interface Client {
  readonly state: ConnectionState;

  /** To a registered query, or to a text that runs for as long as the subscription does. */
  subscribe(options: SubscribeOptions & { readonly mode?: 'results' }): Promise<Subscription>;
  subscribe(
    options: SubscribeOptions & { readonly mode?: 'results' | 'changes' },
  ): Promise<Subscription<Answer | Changes>>;

  /** Appends rows, whose keys are the stream's columns; or to an RDF stream, JSON-LD objects. */
  push(stream: string, rows: readonly object[], options?: PushOptions): Promise<Receipt>;
  /** Promises that no row earlier than `time` will come. */
  watermark(stream: string, time: string | Date, options?: Abortable): Promise<void>;

  /** The stream's newest rejected rows, oldest first. */
  rejected(stream: string, options?: Abortable): Promise<RejectedRow[]>;
  /** Sends them again, each with the `text` given or else its own. By default all of them. */
  resend(stream: string, rows?: readonly Mend[], options?: Abortable): Promise<Resent[]>;
  /** Takes them off the list, by default all. Gives how many were in it. */
  dismiss(stream: string, ids?: readonly number[], options?: Abortable): Promise<number>;

  /** Answers a query once, over static data and history. */
  query(text: string, options?: Abortable): Promise<QueryResult>;
  /** Adds a query, or replaces the one of that name. */
  register(
    name: string,
    text: string,
    options?: MonitorOptions & Abortable,
  ): Promise<{ vars: string[]; warnings: Remark[] }>;
  remove(name: string, options?: Abortable): Promise<void>;

  /** Adds a named set of axioms in any RDF syntax, or replaces the one of that name. */
  putOntology(name: string, text: string, options?: ChangeOptions): Promise<ChangeReport>;
  deleteOntology(name: string, options?: ChangeOptions): Promise<ChangeReport>;
  /** The same for static facts. With `graph`, they go into the named graph of that IRI. */
  putData(name: string, text: string, options?: ChangeOptions & { readonly graph?: string }): Promise<ChangeReport>;
  deleteData(name: string, options?: ChangeOptions): Promise<ChangeReport>;

  /** Closes every subscription, and gives up the requests that are under way. */
  close(): void;
}
