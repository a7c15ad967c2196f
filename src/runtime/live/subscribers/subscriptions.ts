// Begins and ends subscriptions: to a registered query, or to a text that runs for as long as its subscription.
//
// The service calls these methods one at a time, and never while a stream moves.

import { randomUUID } from 'node:crypto';
import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { QuerySource } from '../../../plan/catalog.js';
import { pulseStart } from '../../../plan/window.js';
import type { Diagnostic } from '../../../values/errors.js';
import { formatTime } from '../../../values/time.js';
import { readTime, type WallClock } from '../../clock.js';
import { varsOf } from '../../compilation.js';
import { digestOf } from '../../durable/records.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import { OwnText } from '../queries/own-text.js';
import { beforePastStart, beginAfter, type Beginning } from '../queries/past-start.js';
import { upstreamHistoryWarning } from '../queries/query-warnings.js';
import { RegisteredQuery } from '../queries/registered-query.js';
import type { Registry } from '../queries/registry.js';
import { sentText } from '../queries/sent-text.js';
import type { RunsContext } from '../queries/shared-runs.js';
import type { Member } from './audience.js';
import type { Seating, Place } from './seating.js';
import { CLOSED, START, type Subscriber, type SubscriptionRequest } from './subscriber.js';

interface Context extends RunsContext {
  readonly clock: WallClock;
}

/** Where a subscriber begins. */
interface Seat extends Omit<Beginning<unknown>, 'begun'> {
  readonly entry: RegisteredQuery;
  readonly place: Place;
}

function unsubscriber(member: Member): () => void {
  return () => {
    member.audience?.remove(member);
    member.onEnd?.();
  };
}

export class Subscriptions {
  readonly #context: Context;
  readonly #queries: Registry;
  readonly #seating: Seating;
  readonly #epoch: string;
  readonly #texts = new Map<RegisteredQuery, OwnText>();

  constructor(context: Context, queries: Registry, seating: Seating) {
    this.#context = context;
    this.#queries = queries;
    this.#seating = seating;
    this.#epoch = digestOf(context.store?.identity ?? randomUUID()).slice(0, 12);
  }

  /** The texts that run only for their subscribers. */
  get texts(): RegisteredQuery[] {
    return [...this.#texts.keys()];
  }

  /** That of a subscription to this very text under this name, or under any. */
  runOf({ text, monitor }: QuerySource, name?: string): RegisteredQuery | undefined {
    return [...this.#texts.keys()].findLast(
      ({ query: { source } }) =>
        source.name === (name ?? source.name) && source.text === text && source.monitor?.on === monitor?.on,
    );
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
          sentText(request.name, request.text, this.#context.catalog.version.project.limits, request),
          asked,
          takesChanges,
        )
      : await this.#seatForName(request.query, asked, takesChanges);
    const { query, timeline } = entry;
    const after = query.streams.length > 0 ? start.after : undefined;
    const onEnd = (): void => {
      const text = this.#texts.get(entry);
      if (this.#texts.delete(entry)) entry.retire(CLOSED);
      text?.stopFeeders();
    };
    const member: Member = {
      subscriber,
      moveOn: this.#seating.moveOn,
      isCovered: store !== undefined,
      onEnd: isText ? onEnd : undefined,
      listening: after !== undefined,
      toldUpTo: after ?? -Infinity,
      needsSnapshot: takesChanges && after === undefined,
    };
    const warnings = [...this.#queries.warningsOf(place.evaluation), ...start.warnings];
    if (after !== undefined && !isFromStart) warnings.push(...this.#leftOutUpstream(query, after));
    const heading = { vars: varsOf(query), warnings, version: timeline.version, epoch: this.#epoch };
    subscriber.subscribed({ ...heading, after: this.#resumption(place.evaluation, after) });
    this.#seating.seat(member, entry, place);
    return unsubscriber(member);
  }

  /** The `after` that gives what a subscriber which begins now is to get. */
  #resumption({ query, timeline, putOffUntil = -Infinity }: Evaluation, asked: number | undefined): string | undefined {
    const present = this.#context.network.frontier.presentOf(timeline);
    // Each newcomer is given the one answer of such a query.
    if (query.streams.length === 0 || (asked === undefined && timeline.isOverBy(present))) return undefined;
    const after = asked ?? Math.max(present, putOffUntil - 1);
    return after === -Infinity ? START : formatTime(after, this.#context.tick);
  }

  /** An output has none of the instants of its streams' `history`. */
  #leftOutUpstream(query: CompiledQuery, after: number): Diagnostic[] {
    return this.#context.network.graph.upstreamOf(query).flatMap(({ query: upstream }) => {
      const beginning = this.#context.network.frontier.firstLiveTime(upstream);
      const isFromStart = [query, upstream].every(({ program }) => pulseStart(program.windows) !== undefined);
      return after + 1 < beginning && !isFromStart
        ? upstreamHistoryWarning(upstream.name, beginning, this.#context.tick)
        : [];
    });
  }

  /** It runs even while its subscriber is behind, so that its timeline follows the changes that are made meanwhile. */
  async #seatForText(source: QuerySource, asked: number | undefined, takesChanges: boolean): Promise<Seat> {
    const prepare = (query: CompiledQuery, after?: number): Promise<void> => this.#queries.prepare(query, after, false);
    const text = new OwnText({ ...this.#context, seating: this.#seating, prepare });
    const { begun, ...start } = await text.start(source, asked, takesChanges, () => entry.merge());
    const entry: RegisteredQuery = new RegisteredQuery(begun, this.#context);
    this.#texts.set(entry, text);
    return { entry, place: { evaluation: begun }, ...start };
  }

  async #seatForName(name: string, asked: number | undefined, takesChanges: boolean): Promise<Seat> {
    const entry = this.#queries.get(name);
    const fallback = takesChanges ? undefined : beforePastStart(entry.query, this.#context);
    const place = (after?: number): Promise<Place> => this.#seating.placeFor(entry, after, takesChanges);
    const { begun, ...start } = await beginAfter(asked, fallback, this.#context.tick, place);
    return { entry, place: begun, ...start };
  }
}
