// The subscribers to one evaluation: who has been told what, and who is too slow to keep.
//
// An evaluation can give answers much faster than a socket takes them, so it pauses for a subscriber whose backlog
// is full. If that subscriber does not then read a good part of it soon, it is dropped and told where to resume.

import { OntideError, type Diagnostic } from '../../values/errors.js';
import { formatTime, type Tick } from '../../values/time.js';
import type { WallClock } from '../clock.js';
import type { Delivery } from './delivery.js';
import type { Ending, Subscriber } from './subscriber.js';

const MIB = 1 << 20;
export const FULL_BACKLOG = 16 * MIB;
const RELIEVED_BACKLOG = 12 * MIB;

/** Milliseconds that a full backlog may hold up other subscribers, and an evaluation that has no others. */
const PATIENCE = { shared: 1000, alone: 10_000 };

export interface Member {
  readonly subscriber: Subscriber;
  /** Where it now listens. It moves when it has caught up, or when its query is replaced. */
  audience?: Audience;
  /** False while the instants that were complete when it subscribed are still being worked out. */
  listening: boolean;
  /** It needs no instant up to this one. */
  toldUpTo: number;
  /** It takes changes, and has no answer yet to apply them to. */
  needsSnapshot: boolean;
  fullSince?: number;
}

interface Owner {
  readonly onEmpty: () => void;
  /** Whether queries downstream wait for the evaluation too. */
  readonly isAwaited: () => boolean;
}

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

  constructor(tick: Tick, clock: WallClock, owner: Owner) {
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
    const { time } = delivery.answer;
    for (const member of this.members) {
      if (!member.listening || (time ?? Infinity) <= member.toldUpTo || !isNews(member, delivery)) continue;
      member.toldUpTo = time ?? -Infinity;
      this.hand(member, delivery);
    }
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
      this.#dismiss(member, { code: error.code, diagnostic: error, after: delivery.time });
    }
  }

  /** Leaves in peace those that have been told of a time after `recent`. */
  progress(time: number, recent: number, version: number): void {
    for (const member of this.members) {
      if (time <= member.toldUpTo || recent < member.toldUpTo) continue;
      member.toldUpTo = time;
      if (member.listening) member.subscriber.progress(formatTime(time, this.#tick), version);
    }
  }

  warn(warning: Diagnostic, version: number): void {
    for (const { subscriber } of this.members) subscriber.warned(warning, version);
  }

  end(ending: Ending): void {
    for (const member of this.members) this.#dismiss(member, ending);
  }

  /** Whether the next answer has to wait for a subscriber to read. Drops those that have kept it waiting too long. */
  isBackedUp(): boolean {
    let full = 0;
    for (const member of this.members) {
      const limit = member.fullSince === undefined ? FULL_BACKLOG : RELIEVED_BACKLOG;
      const isFull = member.listening && member.subscriber.backlog() > limit;
      member.fullSince = isFull ? (member.fullSince ?? this.#clock()) : undefined;
      if (isFull) full++;
    }
    if (full === 0) return false;
    const isShared = full < this.members.size || this.#owner.isAwaited();
    const patience = isShared ? PATIENCE.shared : PATIENCE.alone;
    for (const member of this.members) {
      if (member.fullSince === undefined) continue;
      // A single answer may fill the backlog many times over, and then takes that much longer to read.
      const backlogs = Math.max(1, Math.floor(member.subscriber.backlog() / FULL_BACKLOG));
      if (this.#clock() - member.fullSince < Math.max(patience, backlogs * PATIENCE.shared)) continue;
      this.#dismiss(member, this.#fellBehind(member));
      full--;
    }
    return full > 0;
  }

  #dismiss(member: Member, ending: Ending): void {
    this.remove(member);
    member.subscriber.ended(ending);
  }

  #fellBehind({ toldUpTo }: Member): Ending {
    const after = toldUpTo === -Infinity ? undefined : formatTime(toldUpTo, this.#tick);
    const message = `the subscription fell more than ${FULL_BACKLOG / MIB} MiB behind`;
    const hint = after === undefined ? 'Subscribe again.' : `Subscribe again with after set to ${after}.`;
    return { code: 'limit', diagnostic: { message, hint }, after };
  }
}
