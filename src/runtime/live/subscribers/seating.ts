// Finds a subscriber its place, when it comes and each time that it has fallen behind: with the running query, in the
// stored answers, or with an evaluation of its own from the row log. It moves on from each until it is live.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { readsClock } from '../../../plan/analyses/clock.js';
import { OntideError } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import type { Ledger } from '../../ledger/ledger.js';
import { givenIn } from '../../ledger/reading.js';
import type { Span } from '../../ledger/standing.js';
import type { Assignment } from '../evaluation/assignment.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import { Timeline } from '../evaluation/timeline.js';
import { gapOnTheWay } from '../jobs/job-reach.js';
import type { Network } from '../network/network.js';
import type { LiveCatalog } from '../queries/live-catalog.js';
import { hidesChanges, stoppedMessage, type RegisteredQuery } from '../queries/registered-query.js';
import type { Scheduler } from '../scheduler.js';
import { gapIn, type History } from '../supply/history.js';
import { FULL_BACKLOG, type Member } from './audience.js';
import { Delivery, Speller } from './delivery.js';
import { CLOSED, endingFor, OutOfReach, type Ending } from './subscriber.js';

export interface SeatingContext {
  readonly network: Network;
  readonly catalog: LiveCatalog;
  readonly scheduler: Scheduler;
  readonly tick: Tick;
  /** Makes a change when no other is under way. */
  readonly inTurn: (change: () => Promise<void>) => void;
}

export interface Place {
  readonly evaluation: Evaluation;
  /** The evaluation fills a hole in the stored answers, which ends here. */
  readonly until?: () => number;
  /** It is to read the stored answers before it joins the evaluation. */
  readonly isStored?: boolean;
}

/** A subscriber that fell behind goes on once it has no more than this to read. */
const ROOMY_BACKLOG = FULL_BACKLOG / 2;
/** Milliseconds between looks at its backlog, and for which it is given stored answers at a stretch. */
const LOOK_EVERY = 10;
const SLICE = 2;

export class Seating {
  readonly #context: SeatingContext;
  readonly #entries = new WeakMap<Member, RegisteredQuery>();

  constructor(context: SeatingContext) {
    this.#context = context;
  }

  /** In a turn. With `after`, it must give what an uninterrupted subscription would. */
  async placeFor(entry: RegisteredQuery, after: number | undefined, takesChanges: boolean): Promise<Place> {
    const { query, timeline, shared } = entry;
    const { name, ledger, ending } = shared;
    const request = { name, timeline, whole: takesChanges && hidesChanges(query) };
    if (ending) {
      throw new OntideError('invalid', stoppedMessage(name, ending), undefined, 'Register it again to restart it.');
    }
    const own = async (from?: number): Promise<Place> => ({ evaluation: await this.#startOwn(request, from, entry) });
    if (query.streams.length === 0) return readsClock(query.program.plan) ? own() : { evaluation: shared };
    const isStored = ledger && after !== undefined;
    if (isStored) this.#assertReaches(ledger, after, takesChanges, request.whole);
    if (isStored && !request.whole) {
      const hole = this.#holeAt(entry, ledger, after);
      if (hole) return this.#fill(entry, hole, after);
      if (after < ledger.standing.progress) return { evaluation: shared, isStored };
    }
    const running = request.whole ? entry.sharedWhole : shared;
    const present = this.#context.network.frontier.presentOf(timeline);
    // One that was started for a later time would keep a newcomer waiting.
    const isFit =
      after === undefined
        ? !request.whole || (running && running.after <= present)
        : running?.ledger !== undefined || running?.willGiveAllAfter(after);
    if (!running || !isFit) return own(after);
    const from = after ?? present;
    if (await this.historyToSkipTo(running, from)) return own(from);
    return { evaluation: running, isStored: isStored && running === shared };
  }

  seat(member: Member, entry: RegisteredQuery, { evaluation, until, isStored }: Place): void {
    this.#entries.set(member, entry);
    member.until = until;
    if (!isStored) return evaluation.admit(member);
    entry.away.add(member);
    this.#inBackground(member, () => this.#readStored(member));
  }

  /** Its query has been replaced, and it goes on with the new one. */
  carry(member: Member, entry: RegisteredQuery, isAway: boolean): void {
    this.#entries.set(member, entry);
    if (isAway) entry.away.add(member);
    else entry.shared.admit(member);
  }

  /** For one that has fallen behind, or has come to the end of a hole. */
  readonly moveOn = (member: Member): void => {
    const entry = this.#entryOf(member);
    entry.away.add(member);
    member.until = member.fullSince = undefined;
    if (entry.query.streams.length === 0) return this.#dismiss(member, fellBehind('Subscribe again.'));
    this.#inBackground(member, async () => {
      if (await this.#hasRoom(member)) this.#seatAgain(member);
    });
  };

  /** For an evaluation that is far behind `after`, if one that started there would give the same answers. */
  async historyToSkipTo(evaluation: Evaluation, after: number): Promise<History | undefined> {
    if (evaluation.timeline.era.job || !evaluation.isFarBehind(after)) return undefined;
    const history = await this.#context.network.frontier.history(evaluation.query, after);
    return gapIn(history, evaluation.query, after) ? undefined : history;
  }

  /** With `after`, it must give what an uninterrupted run would. */
  async startAlone(
    request: Omit<Assignment, 'after'>,
    after: number | undefined,
    drained: () => void,
    deserted?: () => void,
  ): Promise<Evaluation> {
    const { network } = this.#context;
    const { query } = request.timeline;
    const run = { ...request, after: after ?? network.frontier.presentOf(request.timeline) };
    const history = await network.frontier.history(query, run.after);
    const gap =
      after === undefined ? undefined : gapOnTheWay(request.timeline, history, after, network.graph.unreadBy(query));
    if (gap) throw gap;
    return network.start(run, history, { drained, deserted });
  }

  async #startOwn(
    request: Omit<Assignment, 'after'>,
    after: number | undefined,
    entry: RegisteredQuery,
    drained: (own: Evaluation) => void = () => entry.merge(),
  ): Promise<Evaluation> {
    const deserted = (): void => {
      entry.others.delete(own);
      this.#context.network.stop(own, CLOSED);
    };
    const own: Evaluation = await this.startAlone(request, after, () => drained(own), deserted);
    entry.others.add(own);
    return own;
  }

  #entryOf(member: Member): RegisteredQuery {
    return this.#entries.get(member) as RegisteredQuery;
  }

  #isAway(member: Member): boolean {
    return member.audience === this.#entryOf(member).away;
  }

  #time(time: number): string {
    return formatTime(time, this.#context.tick);
  }

  #assertReaches(ledger: Ledger, after: number, takesChanges: boolean, whole = false): void {
    const { query, droppedUpTo, standing } = ledger;
    if (takesChanges && after < standing.textFrom) {
      const message = `query ${query} has been replaced since then, so its changes are from other answers`;
      throw new OntideError('invalid', message, undefined, 'Subscribe without after, for a new snapshot.');
    }
    if (whole || after >= droppedUpTo) return;
    const time = this.#time(droppedUpTo);
    const hint = `The earliest after for this query is ${time}. The retain setting of its streams keeps them for longer.`;
    throw new OutOfReach(`the stored answers of query ${query} reach back only to ${time}`, hint, time);
  }

  /** A query that was there before any row has not answered for its streams' `history`. */
  #holes({ query }: RegisteredQuery, { standing: { holes } }: Ledger): readonly Span[] {
    if (holes[0]?.after === -Infinity) return holes;
    return [{ after: -Infinity, upTo: this.#context.network.frontier.firstLiveTime(query) - 1 }, ...holes];
  }

  /** The hole in which the next instant after this time may lie. */
  #holeAt(entry: RegisteredQuery, ledger: Ledger, time: number): Span | undefined {
    const { timeline } = entry;
    const holes = time === -Infinity ? ledger.standing.holes : this.#holes(entry, ledger);
    return holes.find(({ after, upTo }) => after <= time && time < upTo && timeline.mayAnswerIn(time, upTo));
  }

  /** The time before it was registered is evaluated as new text would be. */
  async #fill(entry: RegisteredQuery, hole: Span, after: number): Promise<Place> {
    const { network, catalog } = this.#context;
    const { query, recipe } = entry.timeline;
    const timeline = hole.after === -Infinity ? new Timeline(recipe, catalog.version, query) : entry.timeline;
    const until = (): number => (hole.upTo < Infinity ? hole.upTo : network.frontier.firstLiveTime(query) - 1);
    const drained = ({ audience }: Evaluation): void => {
      if (network.frontier.present(query) < until()) return;
      for (const member of audience.members) audience.release(member, until());
    };
    try {
      return { evaluation: await this.#startOwn({ name: query.name, timeline }, after, entry, drained), until };
    } catch (error) {
      if (!(error instanceof OntideError) || error.code !== 'limit' || hole.upTo === Infinity) throw error;
      const time = this.#time(hole.upTo);
      throw new OutOfReach(error.message, `Set after to ${time}, where the query's stored answers begin.`, time);
    }
  }

  #seatAgain(member: Member): void {
    this.#context.inTurn(async () => {
      if (!this.#isAway(member)) return;
      const entry = this.#entryOf(member);
      if (entry.shared.ending) return this.#dismiss(member, entry.shared.ending);
      try {
        const after = member.needsSnapshot ? undefined : member.toldUpTo;
        const place = await this.placeFor(entry, after, member.subscriber.changes !== undefined);
        const isAway = this.#isAway(member);
        member.listening = after !== undefined;
        // It may have left meanwhile, and an evaluation that was started for it must learn of that.
        this.seat(member, entry, place);
        if (!isAway) member.audience?.remove(member);
      } catch (error) {
        this.#fail(member, error);
      }
    });
  }

  /** False if it has left. */
  async #hasRoom(member: Member): Promise<boolean> {
    while (this.#isAway(member) && member.subscriber.backlog() > ROOMY_BACKLOG) await sleep(LOOK_EVERY);
    return this.#isAway(member);
  }

  /** No cursor stays open while a subscriber is waited for. */
  async #readStored(member: Member): Promise<void> {
    const { scheduler } = this.#context;
    for (let after = member.toldUpTo; this.#isAway(member);) {
      const entry = this.#entryOf(member);
      const { shared } = entry;
      const { ledger, ending } = shared;
      if (ledger) this.#assertReaches(ledger, after, member.subscriber.changes !== undefined);
      if (!ledger || this.#holeAt(entry, ledger, after)) {
        member.toldUpTo = after;
        return this.#seatAgain(member);
      }
      const { progress, holes } = ledger.standing;
      // What is stored after this moment is told to the audience.
      if (after >= progress) return ending ? this.#dismiss(member, ending) : shared.admit(member);
      if (member.subscriber.backlog() > FULL_BACKLOG) {
        await this.#hasRoom(member);
      } else {
        const upTo = Math.min(progress, holes.find((hole) => hole.after > after)?.after ?? Infinity);
        after = await scheduler.hold(this.#give(member, ledger, { after, upTo }));
      }
    }
  }

  /** Gives the time up to which it got. */
  async #give(member: Member, ledger: Ledger, span: Span): Promise<number> {
    const { subscriber } = member;
    const takesChanges = subscriber.changes !== undefined;
    const speller = new Speller(ledger.query, this.#context.tick);
    let reached = span.after;
    let deadline = performance.now() + SLICE;
    for await (const page of givenIn(ledger, span, takesChanges)) {
      this.#assertReaches(ledger, reached, takesChanges);
      for (const { answer, version, previous } of page) {
        if (!this.#isAway(member) || subscriber.backlog() > FULL_BACKLOG) return reached;
        member.audience?.deliverTo(member, new Delivery(answer, speller, version, previous));
        reached = answer.time ?? reached;
      }
      if (performance.now() < deadline) continue;
      await nextTurn();
      deadline = performance.now() + SLICE;
    }
    return span.upTo;
  }

  #inBackground(member: Member, work: () => Promise<void>): void {
    work().catch((error: unknown) => this.#fail(member, error));
  }

  #fail(member: Member, error: unknown): void {
    const ending = endingFor(error);
    if (ending.code !== 'limit') return this.#dismiss(member, ending);
    const { message, hint } = ending.diagnostic;
    this.#dismiss(member, { ...fellBehind(hint, message), after: ending.after });
  }

  #dismiss(member: Member, ending: Ending): void {
    member.audience?.dismiss(member, ending);
  }
}

function fellBehind(hint: string | undefined, reason?: string): Ending {
  const message = `the subscription fell behind${reason === undefined ? '' : `, and ${reason}`}`;
  return { code: 'limit', diagnostic: { message, hint } };
}
