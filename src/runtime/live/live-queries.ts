// The registered queries of a live service, and their subscriptions. A registered query has one evaluation, which its
// subscribers share and whose output is a stream. A subscriber that asks for the past has one of its own, fed from
// the row log, until it has caught up.
//
// The service calls these methods one at a time, and never while a stream moves.

import type { CompiledQuery } from '../../compiler/compiler.js';
import { readsClock } from '../../plan/analyses/clock.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { type Tick } from '../../values/time.js';
import { placeOfStream, upstreamFirst } from '../cascade.js';
import { readTime } from '../clock.js';
import { aliasWarnings, findQuery, unknownQuery } from '../compilation.js';
import type { Member } from './audience.js';
import type { Assignment, Evaluation, EvaluationEvents } from './evaluation.js';
import type { Evaluations } from './evaluations.js';
import { gapIn, type History } from './history.js';
import { describeShape, haveSameShape, type Candidate, type LiveCatalog } from './live-catalog.js';
import type { OutputStream } from './output-stream.js';
import { historyWarnings } from './query-warnings.js';
import { hidesChanges, RegisteredQuery } from './registered-query.js';
import type { Ending, Subscriber, SubscriptionRequest } from './subscriber.js';

/** Where a registered query starts. `stream` is its forerunner's output, if it is to carry that on. */
interface Start {
  readonly after: number;
  readonly history: History;
  readonly stream?: OutputStream;
}

const CLOSED: Ending = { code: 'stopped', diagnostic: { message: 'the service has stopped' } };

export function varsOf(query: CompiledQuery): string[] {
  return query.columns.map(({ name }) => name);
}

function replaced(name: string): Ending {
  return { code: 'replaced', diagnostic: { message: `query ${name} has been replaced`, hint: 'Subscribe again.' } };
}

export function stoppedMessage(name: string, { diagnostic }: Ending): string {
  return `query ${name} has stopped: ${diagnostic.message}`;
}

export class LiveQueries {
  /** Called before a query starts, for an upstream query that runs only on demand. */
  onStart: ((query: CompiledQuery, after?: number) => Promise<void>) | undefined;
  readonly #evaluations: Evaluations;
  readonly #catalog: LiveCatalog;
  readonly #tick: Tick;
  /** Makes a change when no other is under way. */
  readonly #inTurn: (change: () => Promise<void>) => void;
  readonly #registered = new Map<string, RegisteredQuery>();

  constructor(
    evaluations: Evaluations,
    catalog: LiveCatalog,
    tick: Tick,
    inTurn: (change: () => Promise<void>) => void,
  ) {
    this.#inTurn = inTurn;
    this.#evaluations = evaluations;
    this.#catalog = catalog;
    this.#tick = tick;
  }

  /** By users. */
  get registered(): RegisteredQuery[] {
    return [...this.#registered.values()].filter(({ query }) => !query.isBuiltIn);
  }

  /** By its name or its alias. */
  get(name: string): RegisteredQuery {
    const found = this.#registered.get(name) ?? this.#registered.get(findQuery(this.#compiled(), name)?.name ?? name);
    if (!found) throw unknownQuery(name, [...this.#registered.keys()]);
    return found;
  }

  has(name: string): boolean {
    return this.#registered.has(name);
  }

  /** The names of the registered queries that run and read this one's output. */
  readersOf(name: string): string[] {
    const readers = this.registered.filter(
      ({ query, shared }) => !shared.ending && query.program.derived.includes(name),
    );
    return readers.map(({ query }) => query.name);
  }

  warningsOf(evaluation: Evaluation): Diagnostic[] {
    const { query } = evaluation;
    const warnings = [...query.warnings];
    if (this.#registered.get(query.name)?.query === query) warnings.push(...aliasWarnings([query], this.#compiled()));
    return [...warnings, ...historyWarnings(evaluation, this.#evaluations.upstreamOf(query))];
  }

  /** Subscribers to a query of the same name go on with the new one if it has the same variables. */
  async register(candidate: Candidate): Promise<RegisteredQuery> {
    const { timeline, output } = candidate;
    const { query } = timeline;
    const { name } = query;
    const old = this.#registered.get(name);
    if (old) await old.letFinish();
    await this.onStart?.(query);
    this.#assertCanRead(query, true);
    await this.#evaluations.wantOutputs(query);
    const { after, history, stream } = await this.#startOf(candidate);
    const shared = this.#evaluations.start(
      { name, timeline, after },
      history,
      this.#eventsOf(() => entry),
    );
    const entry: RegisteredQuery = new RegisteredQuery(shared);
    this.#registered.set(name, entry);
    this.#catalog.set(name, output);
    if (old) this.#carryOver(old, entry);
    if (stream) {
      this.#evaluations.writeTo(stream, shared);
    } else {
      this.#evaluations.closeOutput(name, replaced(name));
      if (output && query.streams.length > 0) this.#evaluations.openOutput(output, shared, after);
    }
    return entry;
  }

  /** A subscription's own text does not keep a query from being removed. It ends with it. */
  remove(nameOrAlias: string): void {
    const entry = this.get(nameOrAlias);
    const { name } = entry.query;
    const readers = this.readersOf(name).join(', ');
    if (readers !== '') {
      const message = `query ${name} cannot be removed, since it is read by ${readers}`;
      throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
    }
    const ending: Ending = { code: 'removed', diagnostic: { message: `query ${name} has been removed` } };
    this.#registered.delete(name);
    this.#catalog.set(name, undefined);
    this.#retire(entry, ending);
    this.#evaluations.closeOutput(name, ending);
  }

  /** Gives the way to end the subscription. */
  async subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    const asked = request.after === undefined ? undefined : readTime(request.after, 'after', this.#tick);
    const takesChanges = subscriber.changes !== undefined;
    const evaluation =
      'query' in request
        ? await this.#evaluationFor(this.get(request.query), asked, takesChanges)
        : await this.#evaluationOfText(request, asked, takesChanges);
    const after = evaluation.query.streams.length > 0 ? asked : undefined;
    const listening = after !== undefined;
    const member: Member = {
      subscriber,
      listening,
      toldUpTo: after ?? -Infinity,
      needsSnapshot: takesChanges && !listening,
    };
    const { query, timeline } = evaluation;
    subscriber.subscribed({ vars: varsOf(query), warnings: this.warningsOf(evaluation), version: timeline.version });
    evaluation.admit(member);
    return () => member.audience?.remove(member);
  }

  close(): void {
    for (const evaluation of this.#evaluations.all) this.#evaluations.stop(evaluation, CLOSED);
  }

  #compiled(): CompiledQuery[] {
    return this.registered.map(({ query }) => query);
  }

  #assertCanRead(query: CompiledQuery, isToBeRegistered: boolean): void {
    const find = (name: string): CompiledQuery | undefined =>
      isToBeRegistered && name === query.name ? query : this.#registered.get(name)?.query;
    upstreamFirst([query], find);
    for (const name of query.program.derived) {
      const upstream = this.#registered.get(name);
      if (!upstream?.shared.ending) continue;
      const message = stoppedMessage(name, upstream.shared.ending);
      throw new OntideError('invalid', message, placeOfStream(query, upstream.query), `Register ${name} again first.`);
    }
  }

  /** A replacement takes up the output stream where it stands, if there are queries to keep going. */
  async #startOf({ timeline: { query }, output, after: asked = Infinity }: Candidate): Promise<Start> {
    const evaluations = this.#evaluations;
    const present = Math.min(evaluations.present(query), asked);
    const stream = evaluations.output(query.name);
    if (stream && evaluations.readersOf(query.name).length > 0) {
      const after = Math.min(present, stream.promised - 1);
      const history = await evaluations.history(query, after);
      let obstacle = gapIn({ ...history, shortfalls: [] }, query, after)?.message;
      if (query.streams.length === 0) obstacle = 'the new text reads no stream';
      if (!output || !haveSameShape(stream.source, output)) obstacle = `it must give ${describeShape(stream.source)}`;
      if (obstacle === undefined) return { after, history, stream };
      const readers = this.readersOf(query.name).join(', ');
      if (readers !== '') {
        const message = `query ${query.name} cannot be replaced while it is read by ${readers}: ${obstacle}`;
        throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
      }
    }
    return { after: present, history: await evaluations.history(query, present) };
  }

  /** With `after`, it must give what an uninterrupted run would. */
  async #startOwn(request: Omit<Assignment, 'after'>, after?: number, entry?: RegisteredQuery): Promise<Evaluation> {
    const evaluations = this.#evaluations;
    const { query } = request.timeline;
    const run = { ...request, after: after ?? evaluations.present(query) };
    const history = await evaluations.history(query, run.after);
    const gap = after === undefined ? undefined : gapIn(history, query, after);
    if (gap) throw gap;
    const own = evaluations.start(run, history, {
      drained: entry && (() => entry.merge()),
      deserted: () => {
        entry?.others.delete(own);
        evaluations.stop(own, CLOSED);
      },
    });
    entry?.others.add(own);
    return own;
  }

  async #evaluationOfText(
    { name, text }: { name: string; text: string },
    after: number | undefined,
    takesChanges: boolean,
  ): Promise<Evaluation> {
    const timeline = this.#catalog.compile(name, { name, text });
    const { query } = timeline;
    await this.onStart?.(query, after);
    this.#assertCanRead(query, false);
    await this.#evaluations.wantOutputs(query);
    return this.#startOwn({ name: query.alias ?? name, timeline, whole: takesChanges && hidesChanges(query) }, after);
  }

  async #evaluationFor(entry: RegisteredQuery, after: number | undefined, takesChanges: boolean): Promise<Evaluation> {
    const { query, timeline, shared } = entry;
    const request = { name: query.name, timeline, whole: takesChanges && hidesChanges(query) };
    if (shared.ending) {
      const hint = 'Register it again to restart it.';
      throw new OntideError('invalid', stoppedMessage(query.name, shared.ending), undefined, hint);
    }
    if (query.streams.length === 0) {
      return readsClock(query.program.plan) ? this.#startOwn(request, undefined, entry) : shared;
    }
    const running = request.whole ? entry.sharedWhole : shared;
    const present = this.#evaluations.present(query);
    // One that was started for a later time would keep a newcomer waiting.
    const isFit =
      after === undefined ? !request.whole || (running && running.after <= present) : running?.willGiveAllAfter(after);
    if (!running || !isFit) return this.#startOwn(request, after, entry);
    const from = after ?? present;
    return (await this.#historyToSkipTo(running, from)) ? this.#startOwn(request, from, entry) : running;
  }

  #eventsOf(entry: () => RegisteredQuery): Omit<EvaluationEvents, 'failed'> {
    return { drained: () => entry().merge(), unheard: () => this.#inTurn(() => this.#skipAhead(entry())) };
  }

  /** For an evaluation that is far behind `after`, if one that started there would give the same answers. */
  async #historyToSkipTo(evaluation: Evaluation, after: number): Promise<History | undefined> {
    if (!evaluation.isFarBehind(after)) return undefined;
    const history = await this.#evaluations.history(evaluation.query, after);
    return gapIn(history, evaluation.query, after) ? undefined : history;
  }

  /** COUNT(*) has an answer at every instant of a long gap in time. If nobody takes them, the query goes to its end. */
  async #skipAhead(entry: RegisteredQuery): Promise<void> {
    const evaluations = this.#evaluations;
    const { query, timeline, shared } = entry;
    const { name } = query;
    if (shared.audience.members.size > 0 || evaluations.readersOf(name).length > 0) return;
    const after = timeline.latestStep(evaluations.present(query)) - 1;
    const history = await this.#historyToSkipTo(shared, after);
    if (!history) return;
    const output = evaluations.output(name)?.source;
    entry.shared = evaluations.start(
      { name, timeline, after },
      history,
      this.#eventsOf(() => entry),
    );
    evaluations.stop(shared, CLOSED);
    evaluations.closeOutput(name, CLOSED);
    if (output) evaluations.openOutput(output, entry.shared, after);
  }

  #carryOver(old: RegisteredQuery, entry: RegisteredQuery): void {
    const { query, shared } = entry;
    const isTimed = query.streams.length > 0;
    const isAlike = varsOf(old.query).join(' ') === varsOf(query).join(' ') && isTimed === old.query.streams.length > 0;
    for (const evaluation of isAlike ? old.evaluations : []) {
      for (const member of evaluation.audience.members) {
        // One that is still owed complete instants would miss them unawares, so it is told instead.
        if (member.listening && !evaluation.isDrained) continue;
        // Its changes would be from the answers to another text.
        if (member.subscriber.changes) continue;
        member.listening = false;
        shared.admit(member);
      }
    }
    this.#retire(old, replaced(query.name));
  }

  #retire({ evaluations }: RegisteredQuery, ending: Ending): void {
    for (const evaluation of evaluations) this.#evaluations.stop(evaluation, ending);
  }
}
