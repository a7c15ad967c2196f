// What an editor asks of a live service: what a text would do, and which names there are. None of it changes anything
// or takes a turn, and the work is done between that of the queries.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { isPart } from '../../../compiler/languages.js';
import type { QuerySource, Source } from '../../../plan/catalog.js';
import { OntideError } from '../../../values/errors.js';
import { axiomsIn, type AxiomChoice, type AxiomEntry } from '../../vocabulary/axioms.js';
import { termsIn, type Terms } from '../../vocabulary/terms.js';
import type { Asked } from '../../why/from-log.js';
import type { Scheduler } from '../scheduler.js';
import type { Subscriptions } from '../subscribers/subscriptions.js';
import type { Version } from '../version.js';
import { OnlyOnce, type LiveCatalog } from './live-catalog.js';
import type { Registry } from './registry.js';

export class Inspector {
  readonly #catalog: LiveCatalog;
  readonly #queries: Registry;
  readonly #subscriptions: Subscriptions;
  readonly #scheduler: Scheduler;
  readonly #terms = new WeakMap<Version, Promise<Terms>>();

  constructor(catalog: LiveCatalog, queries: Registry, subscriptions: Subscriptions, scheduler: Scheduler) {
    this.#catalog = catalog;
    this.#queries = queries;
    this.#subscriptions = subscriptions;
    this.#scheduler = scheduler;
  }

  /** The streams and tables that a query can name. */
  get sources(): Source[] {
    return this.#catalog.sources;
  }

  /**
   * As it would be subscribed to, or else registered or answered once. The queries of its script that it reads follow
   * it.
   */
  compile(source: QuerySource): Promise<{ queries: CompiledQuery[]; subscribable: boolean }> {
    return this.#scheduler.call(() => {
      const declared = this.#catalog.newStreamsIn(source);
      const catalog = declared.length > 0 ? this.#catalog.withStreams(declared) : this.#catalog;
      try {
        const { timeline, feeders } = catalog.compile(source.name, source);
        const queries = [timeline.query, ...feeders.map((feeder) => feeder.timeline.query)];
        return { queries, subscribable: declared.length === 0 };
      } catch (error) {
        if (!(error instanceof OnlyOnce)) throw error;
        return { queries: [catalog.compileOnce(source)], subscribable: false };
      }
    });
  }

  /** A registered query, and those that it has made for its own use. */
  withParts(query: CompiledQuery): CompiledQuery[] {
    const parts = this.#queries.registered.filter(
      ({ query: each }) => query.program.derived.includes(each.name) && isPart(each),
    );
    return [...new Set([query, ...parts.flatMap((part) => this.withParts(part.query))])];
  }

  /** To ask why: a subscription's run of a text, which knows its past plans, or else the text compiled afresh. */
  async asked(source: QuerySource, name?: string): Promise<Asked> {
    const running = this.#subscriptions.runOf(source, name);
    if (running) return running;
    const { timeline, feeders } = await this.#scheduler.call(() => this.#catalog.compile(source.name, source));
    if (feeders.length === 0) return { query: timeline.query, timeline };
    const message = 'this text reads other queries of its script, which run only while it is subscribed to';
    throw new OntideError('invalid', message, undefined, 'Subscribe to it first.');
  }

  terms(version: Version): Promise<Terms> {
    const terms = this.#terms.get(version) ?? this.#scheduler.run(termsIn(version.project));
    this.#terms.set(version, terms);
    return terms;
  }

  axioms({ project, compiler }: Version, choice: AxiomChoice): Promise<{ count: number; axioms: AxiomEntry[] }> {
    return this.#scheduler.run(axiomsIn(project, compiler.usages, choice));
  }
}
