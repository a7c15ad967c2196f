// What the library and the client both take and give. They differ only in the forms of a binding and of a warning.
// It imports nothing, so that the client's types compile without those of Node.

/** What became of the rows of one push. */
export interface Receipt {
  readonly accepted: number;
  readonly late: number;
  readonly duplicates: number;
  /** For rows given as objects, `line` is the place in their list, from 1. */
  readonly rejected: readonly { readonly line: number; readonly column?: number; readonly message: string }[];
}

/** A rejected row that is to be sent again. */
export interface Mend {
  readonly id: number;
  /** In place of the one that it came with. */
  readonly text?: string;
}

export interface Resent {
  readonly id: number;
  /** Only one that is `rejected` stays in the list. An `unknown` one was not in it. */
  readonly outcome: 'accepted' | 'late' | 'duplicate' | 'rejected' | 'unknown';
  readonly message?: string;
}

/** For the text of a monitor. */
export interface MonitorOptions {
  /** The stream that it reads. */
  readonly on?: string;
  /** Its time 0. By default, that of its first event. */
  readonly origin?: string | Date;
}

export interface ChangeOptions {
  /** Change nothing, and tell what the change would do. */
  readonly dryRun?: boolean;
}

/** What a dry run finds of one query. */
export interface QueryEffect<Binding> {
  readonly query: string;
  /** Its latest instant. Absent if it reads no stream, or has had no instant. */
  readonly time?: string;
  /** How many rows its whole answer there would gain and lose. */
  readonly gained: number;
  readonly lost: number;
  /** The first hundred of each. */
  readonly added: Binding[];
  readonly removed: Binding[];
}

export interface ChangeReport<Binding, Warning> {
  /** The document's. */
  readonly name: string;
  /** The one now in force. */
  readonly version: number;
  /** The queries that have a new plan, or in a dry run would have. */
  readonly replanned: readonly string[];
  readonly warnings: readonly Warning[];
  /** The Flink jobs that replace those of deployed queries, each with its first instant. In a dry run they have no `id`. */
  readonly jobs?: readonly { readonly query: string; readonly id?: string; readonly from?: string }[];
  /** In a dry run, one for each of `replanned`. */
  readonly queries?: readonly QueryEffect<Binding>[];
}

export interface QueryResult<Binding, Warning> {
  readonly vars: string[];
  /** Of the ontology and static data. */
  readonly version: number;
  readonly bindings: Binding[];
  readonly warnings: Warning[];
}

export interface Subscription<Item, Warning> extends AsyncIterable<Item> {
  readonly vars: readonly string[];
  /** It grows if a change to the ontology or static data leaves a window without some of its rows. */
  readonly warnings: readonly Warning[];
  /** Takes no more answers. Iteration gives those that have been received, and then ends. */
  close(): void;
}
