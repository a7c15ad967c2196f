// The subscribers to one evaluation: who has been told what, and who is too slow to keep.
//
// An evaluation can give answers much faster than a socket takes them. A subscriber whose backlog is full is taken off,
// to catch up from history. Where that means evaluating again, it is first waited for a little, if nobody else waits.

import type { Answer } from '../../../engine/answer.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import type { WallClock } from '../../clock.js';
import type { Delivery } from './delivery.js';
import type { Ending, Subscriber } from './subscriber.js';

const MIB = 1 << 20;
export const FULL_BACKLOG = 16 * MIB;
const RELIEVED_BACKLOG = 12 * MIB;
/** A subscriber with less than this to read would be kept waiting by a pause. */
const HUNGRY_BACKLOG = MIB;

/** Milliseconds for which an evaluation pauses for each full backlog. */
const PATIENCE = 1000;

export interface Member {
  readonly subscriber: Subscriber;
  /** Takes it off its audience, to go on elsewhere after `toldUpTo`. */
  readonly moveOn: (member: Member) => void;
  /** Whether the rows that it might need again are all stored. */
  readonly isCovered: boolean;
  /** Its subscription has been ended for it. */
  readonly onEnd?: () => void;
  /** Where it now listens. It moves when it has fallen behind or caught up, or when its query is replaced. */
  audience?: Audience;
  /** False while the instants that were complete when it subscribed are still being worked out. */
  listening: boolean;
  /** It needs no instant up to this one. */
  toldUpTo: number;
  /** It needs no instant after this one from its present audience. */
  until?: () => number;
  /** It takes changes, and has no answer yet to apply them to. */
  needsSnapshot: boolean;
  /** The answer that it holds, where that is not the one from which the next is a change. */
  holds?: Answer;
  fullSince?: number;
}

interface Owner {
  /** It gives only later instants. */
  readonly after: () => number;
  readonly onEmpty: () => void;
  /** Whether its answers are stored. */
  readonly isStored: () => boolean;
  /** Whether queries downstream wait for it, and whether producers do. */
  readonly hasReaders: () => boolean;
  readonly isCrowded: () => boolean;
}

const NOBODY: Owner = {
  after: () => -Infinity,
  onEmpty: () => undefined,
  isStored: () => false,
  hasReaders: () => false,
  isCrowded: () => false,
};

/** An empty answer gives no message, unless it is to a query that reads no stream. */
function isNews({ subscriber, needsSnapshot }: Member, delivery: Delivery): boolean {
  if (subscriber.changes) return needsSnapshot || delivery.hasChanges;
  return delivery.answer.rows.size > 0 || delivery.answer.time === undefined;
}

export class Audience {
  readonly members = new Set<Member>();
  readonly #tick: Tick;
  readonly #clock: WallClock;
  readonly #owner: Owner;

  /** With no owner, it is of subscribers that are between evaluations. */
  constructor(tick: Tick, clock: WallClock, owner = NOBODY) {
    this.#tick = tick;
    this.#clock = clock;
    this.#owner = owner;
  }

  /** Takes the member from where it was. */
  add(member: Member): void {
    member.audience?.remove(member);
    member.audience = this;
    this.members.add(member);
  }

  remove(member: Member): void {
    member.audience = undefined;
    if (this.members.delete(member) && this.members.size === 0) this.#owner.onEmpty();
  }

  deliver(delivery: Delivery): void {
    const { time = Infinity } = delivery.answer;
    for (const member of this.members) {
      if (time > member.toldUpTo && this.#stays(member, time)) this.deliverTo(member, delivery);
    }
  }

  deliverTo(member: Member, given: Delivery): void {
    const { time } = given.answer;
    if (!member.listening || (time ?? Infinity) <= member.toldUpTo) return;
    const delivery = member.holds ? given.since(member.holds) : given;
    // A hole is evaluated afresh, and may end with another answer than the one that the query began from.
    member.holds = member.until !== undefined && member.subscriber.changes ? given.answer : undefined;
    if (!isNews(member, delivery)) return;
    member.toldUpTo = time ?? -Infinity;
    this.hand(member, delivery);
  }

  /** One that cannot take the answer is dismissed, and told how to resume after it. */
  hand(member: Member, delivery: Delivery): void {
    const { subscriber, needsSnapshot } = member;
    member.needsSnapshot = false;
    try {
      if (subscriber.changes && !needsSnapshot) subscriber.changes(delivery);
      else subscriber.results(delivery);
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.dismiss(member, { code: error.code, diagnostic: error, after: delivery.time });
    }
  }

  /** Leaves in peace those that have been told of a time after `recent`. */
  progress(time: number, recent: number, version: number): void {
    for (const member of this.members) {
      if (time <= member.toldUpTo || recent < member.toldUpTo || !this.#stays(member, time)) continue;
      member.toldUpTo = time;
      if (member.listening) member.subscriber.progress(formatTime(time, this.#tick), version);
    }
  }

  warn(warning: Diagnostic, version: number): void {
    for (const { subscriber } of this.members) subscriber.warned(warning, version);
  }

  end(ending: Ending): void {
    for (const member of this.members) this.dismiss(member, ending);
  }

  dismiss(member: Member, ending: Ending): void {
    this.remove(member);
    member.onEnd?.();
    member.subscriber.ended(ending);
  }

  /** It has been given all the instants up to this time. */
  release(member: Member, upTo = -Infinity): void {
    member.toldUpTo = Math.max(member.toldUpTo, upTo, this.#owner.after());
    member.moveOn(member);
  }

  /** Whether the next answer has to wait for a subscriber to read. Takes off those that may not be waited for. */
  isBackedUp(): boolean {
    const owner = this.#owner;
    if (owner.isStored()) return false;
    let full = 0;
    let isAwaited = false;
    for (const member of this.members) {
      const backlog = member.listening ? member.subscriber.backlog() : 0;
      const isFull = backlog > (member.fullSince === undefined ? FULL_BACKLOG : RELIEVED_BACKLOG);
      member.fullSince = isFull ? (member.fullSince ?? this.#clock()) : undefined;
      isAwaited ||= backlog < HUNGRY_BACKLOG;
      if (isFull) full++;
    }
    if (full === 0) return false;
    isAwaited ||= owner.hasReaders();
    for (const member of this.members) {
      if (member.fullSince === undefined) continue;
      // A single answer may fill the backlog many times over, and then takes that much longer to read.
      const patience = PATIENCE * Math.max(1, Math.floor(member.subscriber.backlog() / FULL_BACKLOG));
      const mayWait = !isAwaited && !(member.isCovered && owner.isCrowded());
      if (mayWait && this.#clock() - member.fullSince < patience) continue;
      this.release(member);
      full--;
    }
    return full > 0;
  }

  /** Whether it is to be told of this time here. If not, it moves on. */
  #stays(member: Member, time: number): boolean {
    const until = member.until?.() ?? Infinity;
    const isPast = time > until;
    const isFull = this.#owner.isStored() && member.listening && member.subscriber.backlog() > FULL_BACKLOG;
    if (isPast || isFull) this.release(member, isPast ? until : undefined);
    return !isPast && !isFull;
  }
}
