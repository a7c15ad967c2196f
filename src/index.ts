// The library: Ontide in your own process, with RDF/JS terms in its answers.

import type { MonitorSettings } from './plan/catalog.js';
import { withTerms, type Answer } from './runtime/answers/answer-terms.js';
import { readTime, timeText } from './runtime/clock.js';
import { compileReplayed, compilerFor, projectWarnings, varsOf } from './runtime/compilation.js';
import type * as contract from './runtime/contract.js';
import type { ChangeOptions, MonitorOptions, Receipt } from './runtime/contract.js';
import { loadWithStore } from './runtime/durable/stored-project.js';
import { BadRowReporter, type BadRow } from './runtime/intake/bad-rows.js';
import type { RowCounts } from './runtime/intake/intake.js';
import { reportOf } from './runtime/live/changes/change-report.js';
import type { Change } from './runtime/live/changes/live-documents.js';
import { Service } from './runtime/live/service.js';
import { openSubscription } from './runtime/live/subscribers/answer-queue.js';
import { endingFor } from './runtime/live/subscribers/subscriber.js';
import { loadProject } from './runtime/project/project.js';
import { Replay } from './runtime/replay/replay.js';
import { decodePushed } from './sources/decode.js';
import { OntideError, type Diagnostic } from './values/errors.js';

export { OntideError };
export type { Diagnostic, ErrorCode } from './values/errors.js';
export type { Answer, BadRow, ChangeOptions, Receipt, RowCounts };

type Binding = Answer['bindings'][number];

export type ChangeReport = contract.ChangeReport<Binding, Diagnostic>;
export type QueryResult = contract.QueryResult<Binding, Diagnostic>;
export type Subscription = contract.Subscription<Answer, Diagnostic>;

interface Listeners {
  /** About the project, its mappings, ontologies and queries. */
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Each row of a file that is rejected, late, a duplicate or incomplete. */
  readonly onBadRow?: (row: BadRow) => void;
}

export interface OpenOptions extends Listeners {
  /** A folder in which to store rows, answers, queries and documents, and from which to go on. */
  readonly dataDir?: string;
}

export interface ReplayOptions extends Listeners {
  /** The names of the queries to run. By default, all. */
  readonly queries?: readonly string[];
  /** The last time to answer for, inclusive. */
  readonly until?: string | Date;
  /** Files to read in place of a stream's or table's own, by its name. */
  readonly sources?: Readonly<Record<string, string>> | ReadonlyMap<string, string>;
  /** Called after the last answer, with the counts of each stream that was read. */
  readonly onTotals?: (totals: Record<string, RowCounts>) => void;
}

function settingsOf({ on, origin }: MonitorOptions): MonitorSettings {
  return { on, origin: origin === undefined ? undefined : timeText(origin) };
}

export type SubscribeOptions = ({ readonly query: string } | ({ readonly text: string } & MonitorOptions)) & {
  /** Gives every instant after this time, and then goes on live. */
  readonly after?: string | Date;
};

/** A project that runs until it is closed, as under `ontide serve`. */
export class Ontide {
  readonly #service: Service;

  private constructor(service: Service) {
    this.#service = service;
  }

  /** `path` is a project file, or a folder with an ontide.yaml. Resolves once the streams' files have been read. */
  static async open(path: string, { dataDir, onWarning, onBadRow }: OpenOptions = {}): Promise<Ontide> {
    const { project, store } = await loadWithStore(path, dataDir);
    const badRows = new BadRowReporter(
      (row) => onBadRow?.(row),
      onBadRow ? Infinity : 0,
      (warning) => onWarning?.(warning),
    );
    const onFault = (error: unknown, what: string): void =>
      onWarning?.({ message: `${what} has stopped: ${endingFor(error).diagnostic.message}` });
    const service = await Service.open(project, {
      store,
      dataDir,
      badRows,
      onWarning: (warning) => onWarning?.(warning),
      onFault,
    });
    try {
      for (const warning of service.warnings) onWarning?.(warning);
      badRows.tables(project.tableReports);
      await service.start();
      await service.connected();
    } catch (error) {
      await service.close();
      throw error;
    }
    return new Ontide(service);
  }

  /**
   * Appends rows, whose keys are the stream's columns; or to an RDF stream, JSON-LD objects or RDF/JS quads.
   * The watermark follows them.
   */
  async push(
    stream: string,
    rows: readonly object[],
    options: { readonly watermark?: string | Date } = {},
  ): Promise<Receipt> {
    if (!Array.isArray(rows)) throw new OntideError('invalid', 'rows must be an array of objects');
    return this.#service.push(stream, (shape, clock) => decodePushed(shape, rows, clock), options.watermark);
  }

  /** Promises that no row earlier than `time` will come. */
  async watermark(stream: string, time: string | Date): Promise<void> {
    await this.#service.announce(stream, time);
  }

  /** Adds a query, or replaces the one of that name. */
  async register(
    name: string,
    text: string,
    options: MonitorOptions = {},
  ): Promise<{ vars: string[]; warnings: Diagnostic[] }> {
    const { query, shared } = (await this.#service.register(name, text, settingsOf(options))).entry;
    return { vars: varsOf(query), warnings: this.#service.queries.warningsOf(shared) };
  }

  /**
   * Adds a named set of axioms in any RDF syntax, or replaces the one of that name. The project's own files are named
   * without their extensions. Each query follows from its next instant on.
   */
  putOntology(name: string, text: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#report(this.#service.documents.put('ontology', name, { text }, options));
  }

  deleteOntology(name: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#report(this.#service.documents.delete('ontology', name, options));
  }

  /** The same for static facts. With `graph`, they go into the named graph of that IRI. */
  putData(name: string, text: string, options?: ChangeOptions & { readonly graph?: string }): Promise<ChangeReport> {
    return this.#report(this.#service.documents.put('data', name, { text, graph: options?.graph }, options));
  }

  deleteData(name: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#report(this.#service.documents.delete('data', name, options));
  }

  /** To a registered query, or to a text that runs for as long as the subscription does. */
  async subscribe(options: SubscribeOptions): Promise<Subscription> {
    const { query, text, after } = options as { query?: unknown; text?: unknown; after?: string | Date };
    if (typeof query === 'string' && text === undefined) return openSubscription(this.#service, { query, after });
    if (typeof text === 'string' && query === undefined)
      return openSubscription(this.#service, { text, name: 'query', after, ...settingsOf(options as MonitorOptions) });
    throw new OntideError('invalid', 'a subscription takes either query or text');
  }

  /** Copies the store to a new folder, which opens as a `dataDir`. Everything goes on meanwhile. */
  backup(folder: string): Promise<void> {
    return this.#service.backup(folder);
  }

  /** Answers a query once, over static data and history. */
  async query(text: string, { signal }: { readonly signal?: AbortSignal } = {}): Promise<QueryResult> {
    const { query, version, parts, warnings } = this.#service.query(text, { signal });
    const bindings: Binding[][] = [];
    for await (const part of parts) bindings.push(withTerms('', part, query.program.tick).bindings);
    return { vars: varsOf(query), version, bindings: bindings.flat(), warnings: warnings() };
  }

  /** Resolves when every instant that is complete has been delivered to its subscriptions. */
  settled(): Promise<void> {
    return this.#service.settled();
  }

  /** Stops following files and ends every subscription. Instants that have not been delivered are given up. */
  close(): Promise<void> {
    return this.#service.close();
  }

  async #report(change: Promise<Change>): Promise<ChangeReport> {
    const { tick } = this.#service.project.catalog;
    return reportOf(await change, tick, (answer) => withTerms('', answer, tick).bindings);
  }
}

/** Replays a project's files, as `ontide run` does, and gives the answers in order of time. */
export async function* replay(path: string, options: ReplayOptions = {}): AsyncGenerator<Answer, void> {
  const { sources = {}, onWarning, onBadRow, onTotals } = options;
  const files = new Map<string, string>(sources instanceof Map ? sources : Object.entries(sources));
  const project = await loadProject(path, { sources: files });
  const { tick } = project.catalog;
  const until = options.until === undefined ? undefined : readTime(options.until, 'until', tick);
  const compiler = compilerFor(project);
  const queries = compileReplayed(project, compiler, options.queries);
  const badRows = new BadRowReporter(
    (row) => onBadRow?.(row),
    onBadRow ? Infinity : 0,
    (warning) => onWarning?.(warning),
  );
  const run = new Replay(project, compiler, queries, { until, badRows });

  for (const warning of projectWarnings(project, compiler, run.queries)) onWarning?.(warning);
  badRows.tables(project.tableReports);
  for await (const spell of run.spells()) {
    for (const { query, answer } of spell) yield withTerms(query.name, answer, tick);
  }
  for (const warning of run.warnings) onWarning?.(warning);
  onTotals?.(Object.fromEntries(run.counts));
}
