// The registered queries of a live service, and their subscriptions. A registered query has one evaluation, which its
// subscribers share, whose output is a stream, and whose answers are stored where there is a store.
//
// The service calls these methods one at a time, and never while a stream moves.

import { randomUUID } from 'node:crypto';
import type { CompiledQuery } from '../../compiler/compiler.js';
import type { QuerySource, Source } from '../../plan/catalog.js';
import { pulseStart } from '../../plan/window.js';
import type { Write } from '../../store/store.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';
import { placeOfStream, queriesReadBy, upstreamFirst } from '../cascade.js';
import { readTime, type WallClock } from '../clock.js';
import type { Deployments } from '../cluster/follow-deployments.js';
import { aliasWarnings, findQuery, unknownQuery } from '../compilation.js';
import { digestOf } from '../durable/records.js';
import { latestOf, openingFor } from '../ledger/opening.js';
import { forgetting, readStanding, standingWrite } from '../ledger/standing.js';
import { canStandFor, describeShape } from '../output-source.js';
import { Admission, type Place } from './admission.js';
import { Audience, type Member } from './audience.js';
import type { Evaluation } from './evaluation.js';
import type { Evaluations } from './evaluations.js';
import { gapIn } from './history.js';
import { notTakenIn, starvedWarning, uncheckedIn, uncheckedWarning } from './job-reach.js';
import type { Candidate, LiveCatalog } from './live-catalog.js';
import { OwnText } from './own-text.js';
import { beforePastStart, beginAfter, type Beginning } from './past-start.js';
import { historyWarnings, upstreamHistoryWarning } from './query-warnings.js';
import { RegisteredQuery, stoppedMessage } from './registered-query.js';
import { sentText } from './sent-text.js';
import { SharedRuns, type RunsContext, type Start } from './shared-runs.js';
import { CLOSED, START, type Ending, type Subscriber, type SubscriptionRequest } from './subscriber.js';

interface Context extends RunsContext {
  readonly clock: WallClock;
  readonly deployments: () => Pick<Deployments, 'place' | 'isStaged' | 'troubleOf'>;
}

/** Where a subscriber begins. */
interface Seat extends Omit<Beginning<unknown>, 'begun'> {
  readonly entry: RegisteredQuery;
  readonly place: Place;
}

export function varsOf(query: CompiledQuery): string[] {
  return query.columns.map(({ name }) => name);
}

function replaced(name: string): Ending {
  return { code: 'replaced', diagnostic: { message: `query ${name} has been replaced`, hint: 'Subscribe again.' } };
}

/** Why it cannot go on with the output of its forerunner. */
function misfitOf({ timeline, output }: Candidate, old: Source): string | undefined {
  if (!output || !canStandFor(old, output)) return `it must give ${describeShape(old)}`;
  return timeline.query.streams.length === 0 ? 'the new text reads no stream' : undefined;
}

function unsubscriber(member: Member): () => void {
  return () => {
    member.audience?.remove(member);
    member.onEnd?.();
  };
}

export class LiveQueries {
  /** Called before a query starts, for an upstream query that runs only on demand. */
  onStart: ((query: CompiledQuery, after?: number) => Promise<void>) | undefined;
  readonly #evaluations: Evaluations;
  readonly #catalog: LiveCatalog;
  readonly #context: Context;
  readonly #admission: Admission;
  readonly #runs: SharedRuns;
  readonly #epoch: string;
  readonly #registered = new Map<string, RegisteredQuery>();
  /** The subscriptions' own texts. */
  readonly #texts = new Map<RegisteredQuery, OwnText>();

  constructor(context: Context) {
    this.#context = context;
    this.#evaluations = context.evaluations;
    this.#catalog = context.catalog;
    this.#admission = new Admission(context);
    this.#runs = new SharedRuns(context, this.#admission);
    this.#epoch = digestOf(context.store?.identity ?? randomUUID()).slice(0, 12);
  }

  /** The texts that run only for their subscribers. */
  get adHoc(): RegisteredQuery[] {
    return [...this.#texts.keys()];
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

  /** That of a subscription to this very text under this name, or under any. */
  runOf({ text, monitor }: QuerySource, name?: string): RegisteredQuery | undefined {
    return [...this.#texts.keys()].findLast(
      ({ query: { source } }) =>
        source.name === (name ?? source.name) && source.text === text && source.monitor?.on === monitor?.on,
    );
  }

  has(name: string): boolean {
    return this.#registered.has(name);
  }

  /** The names of the registered queries that run and read this one. */
  readersOf(name: string): string[] {
    const readers = this.registered.filter(
      ({ query, shared }) => !shared.ending && queriesReadBy(query).includes(name),
    );
    return readers.map(({ query }) => query.name);
  }

  warningsOf(evaluation: Evaluation): Diagnostic[] {
    const { query } = evaluation;
    const warnings = [...query.warnings];
    if (this.#registered.get(query.name)?.query === query) warnings.push(...aliasWarnings([query], this.#compiled()));
    const history = historyWarnings(evaluation, this.#evaluations.upstreamOf(query));
    return [...warnings, ...history, ...evaluation.valueWarnings, ...this.clusterWarnings(evaluation)];
  }

  /** Why it, or a query upstream, is not answered where it should be. */
  clusterWarnings({ query, timeline }: Evaluation): Diagnostic[] {
    if (query.isBuiltIn) return uncheckedIn(this.#catalog.version).map(uncheckedWarning);
    const own = this.#registered.get(query.name)?.timeline === timeline ? [query.name] : [];
    const upstream = timeline.era.job ? [] : this.#evaluations.upstreamOf(query).map(({ name }) => name);
    const troubles = [...own, ...upstream].flatMap((name) => this.#context.deployments().troubleOf(name) ?? []);
    const unread = timeline.era.job ? undefined : this.#evaluations.unreadBy(query).at(0);
    return troubles.length > 0 || unread === undefined ? troubles : [starvedWarning(query.name, unread)];
  }

  /** Refuses early what `register` would, so that a script is not left half registered. */
  assertFits(candidate: Candidate): void {
    const old = this.#evaluations.output(candidate.timeline.query.name)?.source;
    const obstacle = old && misfitOf(candidate, old);
    if (obstacle !== undefined) this.#assertUnread(candidate, obstacle);
  }

  /** Subscribers to a query of the same name go on with the new one if it has the same variables. */
  async register(candidate: Candidate): Promise<RegisteredQuery> {
    const old = this.#registered.get(candidate.timeline.query.name);
    await old?.letFinish();
    return this.#runs.whileStill(old, () => this.#register(candidate, old));
  }

  /** A subscription's own text does not keep a query from being removed. It ends with it. */
  async remove(nameOrAlias: string, commit?: (writes: readonly Write[]) => Promise<void>): Promise<void> {
    const entry = this.get(nameOrAlias);
    const { name } = entry.query;
    const readers = this.readersOf(name).join(', ');
    if (readers !== '') {
      const message = `query ${name} cannot be removed, since it is read by ${readers}`;
      throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
    }
    const ending: Ending = { code: 'removed', diagnostic: { message: `query ${name} has been removed` } };
    await this.#runs.whileStill(entry, async () => {
      const writes = entry.shared.ledger ? forgetting(name) : [];
      await (commit ? commit(writes) : this.#runs.commit(writes));
      this.#registered.delete(name);
      this.#catalog.set(name, undefined);
      this.#retire(entry, ending);
      this.#evaluations.closeOutput(name, ending);
    });
  }

  /** Every instant up to this one is stored. Undefined for a query of which nothing is. */
  async storedProgress(name: string): Promise<number | undefined> {
    const { store } = this.#context;
    const running = this.#registered.get(name)?.shared.ledger?.standing;
    return (running ?? (store && (await readStanding(store, name))))?.progress;
  }

  /** With them go the rows of its output. The last one before that time stays. */
  async dropAnswersBefore(name: string, time: number): Promise<void> {
    const ledger = this.#registered.get(name)?.shared.ledger;
    const stream = this.#evaluations.output(name);
    await ledger?.dropBefore(time, (wholeFrom) => {
      if (stream) stream.wholeFrom = Math.max(stream.wholeFrom, wholeFrom);
    });
  }

  /** Gives the way to end the subscription. */
  async subscribe(request: SubscriptionRequest, subscriber: Subscriber): Promise<() => void> {
    const { tick, store } = this.#context;
    const isFromStart = request.after === START;
    const asked = isFromStart
      ? -Infinity
      : request.after === undefined
        ? undefined
        : readTime(request.after, 'after', tick);
    const takesChanges = subscriber.changes !== undefined;
    const isText = !('query' in request);
    const { entry, place, ...start } = isText
      ? await this.#seatForText(
          sentText(request.name, request.text, this.#catalog.version.project.limits, request),
          asked,
          takesChanges,
        )
      : await this.#seatForName(request.query, asked, takesChanges);
    const { query, timeline } = entry;
    const after = query.streams.length > 0 ? start.after : undefined;
    const onEnd = (): void => {
      const text = this.#texts.get(entry);
      if (this.#texts.delete(entry)) this.#retire(entry, CLOSED);
      text?.stopFeeders();
    };
    const member: Member = {
      subscriber,
      moveOn: this.#admission.moveOn,
      isCovered: store !== undefined,
      onEnd: isText ? onEnd : undefined,
      listening: after !== undefined,
      toldUpTo: after ?? -Infinity,
      needsSnapshot: takesChanges && after === undefined,
    };
    const warnings = [...this.warningsOf(place.evaluation), ...start.warnings];
    if (after !== undefined && !isFromStart) warnings.push(...this.#leftOutUpstream(query, after));
    const heading = { vars: varsOf(query), warnings, version: timeline.version, epoch: this.#epoch };
    subscriber.subscribed({ ...heading, after: this.#resumption(place.evaluation, after) });
    this.#admission.seat(member, entry, place);
    return unsubscriber(member);
  }

  /** Resolves once what has been worked out is stored. */
  async close(): Promise<void> {
    const entries = [...this.#registered.values(), ...this.#texts.keys()];
    for (const { away } of entries) away.end(CLOSED);
    for (const evaluation of this.#evaluations.all) this.#evaluations.stop(evaluation, CLOSED);
    for (const { shared } of entries) await shared.ledger?.close();
  }

  #compiled(): CompiledQuery[] {
    return this.registered.map(({ query }) => query);
  }

  /** The `after` that gives what a subscriber which begins now is to get. */
  #resumption({ query, timeline, putOffUntil = -Infinity }: Evaluation, asked: number | undefined): string | undefined {
    const present = this.#evaluations.presentOf(timeline);
    // Each newcomer is given the one answer of such a query.
    if (query.streams.length === 0 || (asked === undefined && timeline.isOverBy(present))) return undefined;
    const after = asked ?? Math.max(present, putOffUntil - 1);
    return after === -Infinity ? START : formatTime(after, this.#context.tick);
  }

  /** An output has none of the instants of its streams' `history`. */
  #leftOutUpstream(query: CompiledQuery, after: number): Diagnostic[] {
    return this.#evaluations.upstreamOf(query).flatMap(({ query: upstream }) => {
      const beginning = this.#evaluations.firstLiveTime(upstream);
      const isFromStart = [query, upstream].every(({ program }) => pulseStart(program.windows) !== undefined);
      return after + 1 < beginning && !isFromStart
        ? upstreamHistoryWarning(upstream.name, beginning, this.#context.tick)
        : [];
    });
  }

  #assertCanRead(query: CompiledQuery, isToBeRegistered: boolean): void {
    const find = (name: string): CompiledQuery | undefined =>
      isToBeRegistered && name === query.name ? query : this.#registered.get(name)?.query;
    upstreamFirst([query], find);
    const unread = isToBeRegistered ? undefined : this.#evaluations.unreadBy(query).at(0);
    if (unread !== undefined) throw notTakenIn("a subscription's own text", unread);
    for (const name of query.program.derived) {
      const upstream = this.#registered.get(name);
      // A monitor meets its fault again at each start, which must not keep the service from starting.
      if (!upstream?.shared.ending || upstream.shared.hasStoppedInOrder) continue;
      const message = stoppedMessage(name, upstream.shared.ending);
      throw new OntideError('invalid', message, placeOfStream(query, upstream.query), `Register ${name} again first.`);
    }
  }

  #assertUnread({ timeline, alongside }: Candidate, obstacle: string): void {
    const { name } = timeline.query;
    const staying = this.readersOf(name).filter((reader) => !alongside?.includes(reader));
    const readers = staying.filter((reader) => this.get(reader).query.program.derived.includes(name)).join(', ');
    if (readers === '') return;
    const message = `query ${name} cannot be replaced while it is read by ${readers}: ${obstacle}`;
    throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
  }

  async #prepare(query: CompiledQuery, after: number | undefined, isToBeRegistered: boolean): Promise<void> {
    await this.onStart?.(query, after);
    this.#assertCanRead(query, isToBeRegistered);
    await this.#evaluations.wantOutputs(query);
  }

  async #register(candidate: Candidate, old: RegisteredQuery | undefined): Promise<RegisteredQuery> {
    const { timeline, output, resume, commit } = candidate;
    const { query } = timeline;
    const { name } = query;
    const { store } = this.#context;
    const opening = await openingFor(store, query);
    const stored = opening.isKept ? opening.standing?.progress : undefined;
    // A text that was edited between runs also takes up where the stored answers end.
    const goesOnAfter = resume ? Math.max(candidate.after ?? -Infinity, stored ?? -Infinity) : old ? undefined : stored;
    await this.#prepare(query, goesOnAfter, true);
    const from = goesOnAfter ?? (old ? undefined : beforePastStart(query, this.#context));
    const { after, history, stream } =
      from === undefined
        ? await this.#startOf(candidate, stored, old)
        : {
            after: from,
            history: await this.#evaluations.history(query, from, candidate.checkpoint),
            stream: undefined,
          };
    this.#context.deployments().place(candidate, after);
    const standing = this.#runs.standingAt(after, opening, candidate, old);
    const isNews = standing !== undefined && !(opening.isKept && standing === opening.standing);
    const writes = [...opening.writes, ...(isNews ? [standingWrite(name, standing)] : [])];
    const latest = store && standing && (await latestOf(store, query, standing));
    await (commit ? commit(after, writes) : this.#runs.commit(writes));

    const shared = this.#runs.start(() => entry, timeline, { after, history }, standing, latest);
    const entry: RegisteredQuery = this.#entryFor(shared);
    this.#registered.set(name, entry);
    this.#catalog.set(name, output);
    if (old) this.#carryOver(old, entry, opening.isKept);
    if (stream) {
      this.#evaluations.writeTo(stream, shared);
    } else {
      this.#evaluations.closeOutput(name, replaced(name));
      if (output && query.streams.length > 0) this.#runs.openOutput(output, shared);
    }
    return entry;
  }

  #entryFor(shared: Evaluation): RegisteredQuery {
    return new RegisteredQuery(shared, new Audience(this.#context.tick, this.#context.clock));
  }

  /** A replacement takes up the output stream where it stands, if there are queries to keep going. */
  async #startOf(candidate: Candidate, stored = -Infinity, old?: RegisteredQuery): Promise<Start> {
    const {
      timeline: { query },
      after: asked = Infinity,
    } = candidate;
    const evaluations = this.#evaluations;
    const present = Math.max(stored, Math.min(old?.timeline.jobProgress ?? evaluations.present(query), asked));
    const stream = evaluations.output(query.name);
    if (stream && evaluations.readersOf(query.name).length > 0) {
      const after = Math.max(stored, Math.min(present, stream.promised - 1));
      const history = await evaluations.history(query, after);
      const needsRows = !this.#context.deployments().isStaged(query.name);
      const gap = needsRows ? gapIn({ ...history, shortfalls: [] }, query, after) : undefined;
      const obstacle = misfitOf(candidate, stream.source) ?? gap?.message;
      if (obstacle === undefined) return { after, history, stream };
      this.#assertUnread(candidate, obstacle);
    }
    return { after: present, history: await evaluations.history(query, present) };
  }

  /** It runs even while its subscriber is behind, so that its timeline follows the changes that are made meanwhile. */
  async #seatForText(source: QuerySource, asked: number | undefined, takesChanges: boolean): Promise<Seat> {
    const prepare = (query: CompiledQuery, after?: number): Promise<void> => this.#prepare(query, after, false);
    const text = new OwnText({ ...this.#context, admission: this.#admission, prepare });
    const { begun, ...start } = await text.start(source, asked, takesChanges, () => entry.merge());
    const entry: RegisteredQuery = this.#entryFor(begun);
    this.#texts.set(entry, text);
    return { entry, place: { evaluation: begun }, ...start };
  }

  async #seatForName(name: string, asked: number | undefined, takesChanges: boolean): Promise<Seat> {
    const entry = this.get(name);
    const fallback = takesChanges ? undefined : beforePastStart(entry.query, this.#context);
    const place = (after?: number): Promise<Place> => this.#admission.placeFor(entry, after, takesChanges);
    const { begun, ...start } = await beginAfter(asked, fallback, this.#context.tick, place);
    return { entry, place: begun, ...start };
  }

  /** `isStored` if the new query goes on from the stored answers of the old. */
  #carryOver(old: RegisteredQuery, entry: RegisteredQuery, isStored: boolean): void {
    const { query } = entry;
    const isTimed = query.streams.length > 0;
    const isAlike = varsOf(old.query).join(' ') === varsOf(query).join(' ') && isTimed === old.query.streams.length > 0;
    // Changes would be from the answers to another text.
    const staying = ({ members }: Audience): Member[] => [...members].filter(({ subscriber }) => !subscriber.changes);
    for (const { audience, isDrained } of isAlike ? old.evaluations : []) {
      for (const member of staying(audience)) {
        if (isStored && member.listening) {
          audience.release(member);
        } else if (!member.listening || isDrained) {
          // Any other is still owed complete instants and would miss them unawares, so it is told instead.
          member.listening = false;
          this.#admission.carry(member, entry, false);
        }
      }
    }
    for (const member of isStored ? staying(old.away) : []) this.#admission.carry(member, entry, true);
    this.#retire(old, replaced(query.name));
  }

  #retire({ evaluations, away }: RegisteredQuery, ending: Ending): void {
    away.end(ending);
    for (const evaluation of evaluations) this.#evaluations.stop(evaluation, ending);
  }
}
