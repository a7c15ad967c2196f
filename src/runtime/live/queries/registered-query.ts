// A registered query and its evaluations: one that its subscribers share and whose output is a stream, and others for
// subscribers that need something else for a while. A subscription's own text is held in the same way.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { formatTime } from '../../../values/time.js';
import type { EvaluationContext } from '../evaluation/assignment.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { Timeline } from '../evaluation/timeline.js';
import type { Network } from '../network/network.js';
import { waitUntil } from '../scheduler.js';
import { Audience } from '../subscribers/audience.js';
import type { Delivery } from '../subscribers/delivery.js';
import type { Ending } from '../subscribers/subscriber.js';

/** Milliseconds for which a replacement waits for its forerunner. No stream moves meanwhile. */
const HANDOVER = 1000;

/** Milliseconds to wait for the one answer of a query that reads no stream. */
const LONGEST_ANSWER = 60_000;

/** Whether the changes to its answer can be told only from an evaluation that gives whole answers. */
export function hidesChanges({ program: { operator, windows } }: CompiledQuery): boolean {
  return windows.some(({ window }) => operator !== 'rstream' || window.momentary);
}

export function stoppedMessage(name: string, { diagnostic }: Ending): string {
  return `query ${name} has stopped: ${diagnostic.message}`;
}

function hasWholeWindows({ ending, isDormant, putOffUntil, shortfalls }: Evaluation): boolean {
  return !ending && !isDormant && putOffUntil === undefined && shortfalls.length === 0;
}

interface Context extends EvaluationContext {
  readonly network: Network;
}

export class RegisteredQuery {
  shared: Evaluation;
  /** For subscribers that asked for the past, for a present that `shared` is far from, or for changes that it hides. */
  readonly others = new Set<Evaluation>();
  /** The subscribers that read stored answers, or have yet to make room for more. */
  readonly away: Audience;
  readonly #network: Network;

  constructor(shared: Evaluation, context: Context) {
    this.shared = shared;
    this.away = new Audience(context.tick, context.clock);
    this.#network = context.network;
  }

  get timeline(): Timeline {
    return this.shared.timeline;
  }

  get query(): CompiledQuery {
    return this.timeline.query;
  }

  /** The time after which this run of it began to store answers, or null if that was before all. */
  get beginning(): string | null | undefined {
    const { ledger, after } = this.shared;
    return ledger && (after === -Infinity ? null : formatTime(after, this.query.program.tick));
  }

  get evaluations(): Evaluation[] {
    return [this.shared, ...this.others];
  }

  /** An estimate, over all of its evaluations. */
  get stateBytes(): number {
    return this.evaluations.reduce((sum, { stateBytes }) => sum + stateBytes, 0);
  }

  get subscribers(): number {
    return this.evaluations.reduce((sum, { audience }) => sum + audience.members.size, this.away.members.size);
  }

  /** The bytes that its subscribers have been given and have not yet read. */
  get unread(): number {
    const members = [this.away, ...this.evaluations.map(({ audience }) => audience)].flatMap((each) => [
      ...each.members,
    ]);
    return members.reduce((sum, { subscriber }) => sum + subscriber.backlog(), 0);
  }

  get isWorkedOff(): boolean {
    return this.evaluations.every(({ isDrained, ending }) => isDrained || ending);
  }

  /** The one that the subscribers share which need whole answers. */
  get sharedWhole(): Evaluation | undefined {
    return this.evaluations.find(({ whole, ending }) => whole && !ending);
  }

  /** Two runs of a query that began with whole windows and have worked off the same rows agree, so one will do. */
  merge(): void {
    for (const own of this.others) {
      // One that fills a hole goes on to the stored answers.
      if ([...own.audience.members].some(({ until }) => until)) continue;
      const target = own.whole ? this.sharedWhole : this.shared;
      if (!target || target === own || !own.isDrained || !target.isDrained || !hasWholeWindows(target)) continue;
      // One that began later may not have come to where the other's subscribers are.
      if ((own.whole || target.ledger) && target.after > Math.max(own.after, own.progress ?? -Infinity)) continue;
      for (const member of own.audience.members) target.admit(member);
    }
  }

  /** Once that reflects what has been pushed and changed, or a busy query has had its chance. It is durable. */
  async latest(): Promise<Delivery | undefined> {
    const isCurrent = (): boolean => {
      const { isDrained, version, ending } = this.shared;
      return (
        ending !== undefined || (isDrained && (this.query.streams.length > 0 || version === this.timeline.version))
      );
    };
    await waitUntil(isCurrent, this.query.streams.length > 0 ? HANDOVER : LONGEST_ANSWER);
    const { outbox, ledger, ending } = this.shared;
    const { latest, snapshot } = outbox;
    // A query that is new has a whole answer from the row log, which says nothing of what was added or removed.
    const isWhole = !hidesChanges(this.query) || this.timeline.isOverBy(snapshot?.answer.time ?? -Infinity);
    if (!ending) await ledger?.flushed();
    return isWhole ? snapshot : latest;
  }

  /** Lets it give the instants that are complete, so that which text answers for them is not left to chance. */
  letFinish(): Promise<void> {
    return waitUntil(() => this.isWorkedOff, HANDOVER);
  }

  /** Stops its evaluations, and tells its subscribers why. */
  retire(ending: Ending): void {
    const { evaluations } = this;
    this.away.end(ending);
    for (const evaluation of evaluations) this.#network.stop(evaluation, ending);
  }
}
