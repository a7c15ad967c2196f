// The queries of a live service, and their subscriptions. A registered query has one evaluation that its subscribers
// share. A subscriber that asks for the past has one of its own, fed from the row log, until it has caught up.
//
// The service calls these methods one at a time, and never while a stream moves, so that the log and the rows that
// are fed afterwards meet with no gap or overlap.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { RunningQuery } from '../../engine/running-query.js';
import type { RowLog } from '../../store/row-log.js';
import type { TimedBatch } from '../../values/batch.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';
import type { Member } from './audience.js';
import { readTime } from '../clock.js';
import { aliasWarnings, findQuery, unknownQuery } from '../compilation.js';
import { Evaluation, type EvaluationContext, type EvaluationEvents } from './evaluation.js';
import type { Intake } from '../intake/intake.js';
import type { Project } from '../project.js';
import type { Ending, Subscriber, SubscriptionRequest } from './subscriber.js';

export interface QueriesContext extends EvaluationContext {
  readonly project: Project;
  readonly compiler: Compiler;
  readonly log: RowLog;
  readonly intakes: readonly Intake[];
  readonly onFault: (error: unknown, query: string) => void;
}

export interface RegisteredQuery {
  readonly query: CompiledQuery;
  readonly shared: Evaluation;
  /** Those of subscribers that asked for the past. */
  readonly catchingUp: Set<Evaluation>;
}

const CLOSED: Ending = { code: 'stopped', diagnostic: { message: 'the service has stopped' } };

function varsOf(query: CompiledQuery): string[] {
  return query.columns.map(({ name }) => name);
}

export class LiveQueries {
  readonly #context: QueriesContext;
  readonly #registered = new Map<string, RegisteredQuery>();
  readonly #evaluations = new Set<Evaluation>();

  constructor(context: QueriesContext) {
    this.#context = context;
    this.#updateRetention();
  }

  get registered(): RegisteredQuery[] {
    return [...this.#registered.values()];
  }

  /** Every query that runs, registered or not. */
  get evaluations(): Evaluation[] {
    return [...this.#evaluations];
  }

  /** By its name or its alias. */
  get(name: string): RegisteredQuery {
    const found = this.#registered.get(findQuery(this.#compiled(), name)?.name ?? name);
    if (!found) throw unknownQuery(name, [...this.#registered.keys()]);
    return found;
  }

  has(name: string): boolean {
    return this.#registered.has(name);
  }

  warningsOf({ query, putOffUntil }: Evaluation): Diagnostic[] {
    const isRegistered = this.#registered.get(query.name)?.query === query;
    const warnings = [...query.warnings, ...(isRegistered ? aliasWarnings(query, this.#compiled()) : [])];
    if (putOffUntil === undefined) return warnings;
    const time = formatTime(putOffUntil, this.#context.tick);
    const message = `answers begin at ${time}: the rows that earlier windows would hold are no longer kept`;
    return [...warnings, { message, hint: "A stream's retain setting keeps its rows for longer." }];
  }

  feed(stream: string, batches: readonly TimedBatch[], watermark: number): void {
    for (const evaluation of this.#evaluations) {
      if (evaluation.query.streams.includes(stream)) evaluation.feed(stream, batches, watermark);
    }
  }

  /** Subscribers to a query of the same name go on with the new one if it has the same variables. */
  async register(query: CompiledQuery): Promise<RegisteredQuery> {
    const old = this.#registered.get(query.name);
    // Lets the old query give what the last rows completed, which as a rule is little.
    if (old) await nextTurn();
    const catchingUp = new Set<Evaluation>();
    const shared = await this.#start(query.name, query, this.#present(query), { drained: () => this.#merge(entry) });
    const entry = { query, shared, catchingUp };
    this.#registered.set(query.name, entry);
    if (old) this.#carryOver(old, entry);
    return entry;
  }

  remove(name: string): void {
    const entry = this.get(name);
    this.#registered.delete(entry.query.name);
    this.#retire(entry, { code: 'removed', diagnostic: { message: `query ${entry.query.name} has been removed` } });
  }

  /** Gives the way to end the subscription. */
  async subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    const asked = request.after === undefined ? undefined : readTime(request.after, 'after', this.#context.tick);
    let evaluation: Evaluation;
    if ('query' in request) {
      evaluation = await this.#evaluationFor(this.get(request.query), asked);
    } else {
      const query = this.#context.compiler.compile(request.name, { name: request.name, text: request.text });
      if (asked !== undefined) this.#assertLogReaches(query, asked);
      const deserted = (): void => this.#stop(evaluation, CLOSED);
      evaluation = await this.#start(query.alias ?? query.name, query, asked ?? this.#present(query), { deserted });
    }
    const after = evaluation.query.streams.length > 0 ? asked : undefined;
    const member: Member = { subscriber, listening: after !== undefined, toldUpTo: after ?? -Infinity };
    subscriber.subscribed({ vars: varsOf(evaluation.query), warnings: this.warningsOf(evaluation) });
    evaluation.admit(member);
    return () => member.audience?.remove(member);
  }

  close(): void {
    for (const evaluation of this.#evaluations) this.#stop(evaluation, CLOSED);
  }

  #compiled(): CompiledQuery[] {
    return this.registered.map(({ query }) => query);
  }

  #intakesOf(query: CompiledQuery): Intake[] {
    return this.#context.intakes.filter(({ name }) => query.streams.includes(name));
  }

  /** Every instant up to this time is complete. One at the watermark itself may not be. */
  #present(query: CompiledQuery): number {
    if (query.streams.length === 0) return -Infinity;
    return Math.min(...this.#intakesOf(query).map(({ watermark }) => watermark)) - 1;
  }

  async #evaluationFor(entry: RegisteredQuery, after: number | undefined): Promise<Evaluation> {
    const { query, shared, catchingUp } = entry;
    if (shared.ending) {
      const message = `query ${query.name} has stopped: ${shared.ending.diagnostic.message}`;
      throw new OntideError('invalid', message, undefined, 'Register it again to restart it.');
    }
    if (after === undefined || query.streams.length === 0) return shared;
    if (after > this.#present(query) && shared.putOffUntil === undefined) return shared;
    this.#assertLogReaches(query, after);
    const own = await this.#start(query.name, query, after, {
      drained: () => this.#merge(entry),
      deserted: () => {
        catchingUp.delete(own);
        this.#stop(own, CLOSED);
      },
    });
    catchingUp.add(own);
    return own;
  }

  #assertLogReaches(query: CompiledQuery, after: number): void {
    const { log, tick } = this.#context;
    const wholeFrom = Math.max(...query.streams.map((stream) => log.wholeFrom(stream) ?? -Infinity));
    if (wholeFrom <= after - query.reach) return;
    const message = `the row log reaches back only to ${formatTime(wholeFrom, tick)}`;
    const earliest = formatTime(wholeFrom + query.reach, tick);
    const hint = `The earliest after for this query is ${earliest}. A stream's retain setting keeps its rows for longer.`;
    throw new OntideError('limit', message, undefined, hint);
  }

  /** Runs a query from the log, so that it gives the instants later than `after`. */
  async #start(
    name: string,
    query: CompiledQuery,
    after: number,
    events: Omit<EvaluationEvents, 'failed'>,
  ): Promise<Evaluation> {
    const { log, project, onFault } = this.#context;
    const intakes = this.#intakesOf(query);
    const from = after - query.reach;
    const wholeFrom = new Map<string, number>();
    const logged: TimedBatch[][] = [];
    for (const { name: stream, watermark } of intakes) {
      const start = Math.max(from, log.wholeFrom(stream) ?? from);
      if (start > from) wholeFrom.set(stream, start);
      const batches: TimedBatch[] = [];
      for await (const rows of await log.read(stream, start, watermark)) batches.push(rows);
      logged.push(batches);
    }
    const began = (): number => Math.min(...intakes.map(({ earliest }) => earliest));
    const running = new RunningQuery(query.program, project.tables, { after, began: began(), wholeFrom });
    const evaluation: Evaluation = new Evaluation({ name, query, running, after, began }, this.#context, {
      ...events,
      failed: (error) => {
        this.#forget(evaluation);
        onFault(error, name);
      },
    });
    intakes.forEach((intake, at) => evaluation.feed(intake.name, logged[at], intake.watermark));
    this.#evaluations.add(evaluation);
    this.#updateRetention();
    return evaluation;
  }

  /** Two runs of a query that have both worked off the same rows stand at the same instant, so one will do. */
  #merge({ shared, catchingUp }: RegisteredQuery): void {
    if (!shared.isDrained || shared.ending || shared.putOffUntil !== undefined) return;
    for (const own of catchingUp) {
      if (own.isDrained) for (const member of own.audience.members) shared.admit(member);
    }
  }

  #carryOver(old: RegisteredQuery, entry: RegisteredQuery): void {
    const { query, shared } = entry;
    const isTimed = query.streams.length > 0;
    const isAlike = varsOf(old.query).join(' ') === varsOf(query).join(' ') && isTimed === old.query.streams.length > 0;
    for (const evaluation of isAlike ? [old.shared, ...old.catchingUp] : []) {
      for (const member of evaluation.audience.members) {
        // One that is still owed complete instants would miss them unawares, so it is told instead.
        if (member.listening && !evaluation.isDrained) continue;
        member.listening = false;
        shared.admit(member);
      }
    }
    this.#retire(old, {
      code: 'replaced',
      diagnostic: { message: `query ${query.name} has been replaced`, hint: 'Subscribe to it again.' },
    });
  }

  #retire({ shared, catchingUp }: RegisteredQuery, ending: Ending): void {
    for (const evaluation of [shared, ...catchingUp]) this.#stop(evaluation, ending);
  }

  #stop(evaluation: Evaluation, ending: Ending): void {
    evaluation.stop(ending);
    this.#forget(evaluation);
  }

  #forget(evaluation: Evaluation): void {
    if (this.#evaluations.delete(evaluation)) this.#updateRetention();
  }

  #updateRetention(): void {
    for (const { name, definition } of this.#context.intakes) {
      let keep = definition.retain ?? 0;
      for (const { query } of this.#evaluations) if (query.streams.includes(name)) keep = Math.max(keep, query.reach);
      this.#context.log.keep(name, keep);
    }
  }
}
