// Runs a `lasting` node. Its inputs, and the nodes nested in them, are a dataflow of their own, which takes two turns
// for each time that has an event or an expiry: one with the events, and one after they have gone. It goes as far as
// the rows are complete, and no further than the end of the window at the query's open instant.

import { keep, project } from '../../plan/build.js';
import type { Plan } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import type { StreamWindow } from '../../plan/window.js';
import { NOW_WINDOW } from '../../plan/window.js';
import { anew } from '../../values/effort.js';
import type { Tick } from '../../values/time.js';
import type { Awaiting } from '../awaiting.js';
import type { Operator, Restorable, Sink } from '../operator.js';
import { added } from '../operator.js';
import type { WindowFeed } from '../windows/feed.js';
import { FactWindow, rowsFor } from './fact-window.js';
import type { Listener } from './facts.js';
import { Facts } from './facts.js';
import type { Feeding } from './feeding.js';
import { factsKey } from './identity.js';

/** What it needs of a dataflow. */
export interface Inner {
  readonly isBlocked: boolean;
  readonly waiting: Promise<void> | undefined;
  feedOf(window: StreamWindow): WindowFeed;
  connect(plan: Plan, sink: Sink, entering?: boolean): void;
  add(operator: Operator): void;
  open(instant: number): void;
  close(instant: number): boolean;
  resume(): void;
}

export type Nested = (plan: Lasting, sink: Sink) => void;

export interface SavedChronicle {
  readonly floor: number;
  readonly time: number;
  readonly facts: readonly unknown[];
  readonly window: ReturnType<FactWindow['save']>;
}

export class Chronicle implements Awaiting, Restorable {
  readonly plan: Lasting;
  readonly window: FactWindow;
  readonly feedings: readonly Feeding[];
  /** It has had all the rows before this time, and no other. */
  floor = -Infinity;
  readonly #tick: Tick;
  readonly #inner: Inner;
  readonly #feeds: readonly WindowFeed[];
  readonly #byKey = new Map<string, Facts>();
  readonly #facts: Facts[] = [];
  /** The latest. The very first is before all time, for static data. */
  readonly #turn = { time: -Infinity, hasEvents: false };
  #isMidTurn = false;
  /** A new dataflow needs a turn in which to give its rows. */
  #isFresh = true;
  /** It may take the turns before this time. */
  #bound = -Infinity;

  constructor(plan: Lasting, feedings: readonly Feeding[], tick: Tick, dataflow: (nested: Nested) => Inner) {
    this.plan = plan;
    this.feedings = feedings;
    this.#tick = tick;
    this.#inner = dataflow((nested, sink) => this.#nest(nested, sink));
    this.window = new FactWindow(plan, this.#factsOf(plan), tick);
    this.#feeds = feedings.map(({ stream }) => this.#inner.feedOf({ stream, window: NOW_WINDOW }));
    feedings.forEach(({ readers }, i) => readers.push(this.#feeds[i]));
  }

  get isBlocked(): boolean {
    return this.#isMidTurn;
  }

  get ready(): Promise<void> | undefined {
    return this.#inner.waiting;
  }

  /** The first instant at which its rows may change. */
  get nextChange(): number {
    const { window } = this;
    if (window.isFrozen) return window.nextChange;
    let next = this.#nextTurn();
    for (const { wholeTo } of this.feedings) next = Math.min(next, wholeTo);
    return Math.min(window.timing.entry(next), window.nextChange);
  }

  /** For the open instant, as often as more rows have come. It stops short of the time `before`. */
  feed(instant: number, before: number): void {
    if (this.window.isFrozen) return;
    let bound = Math.min(this.window.timing.end(instant), before);
    for (const { timing, watermark, wholeTo } of this.feedings) {
      if (timing.horizon(instant) > watermark) bound = Math.min(bound, wholeTo);
    }
    this.#bound = bound;
    this.#takeTurns();
  }

  resume(): void {
    if (!this.#isMidTurn) return;
    this.#inner.resume();
    this.#takeTurns();
  }

  /** Not while it is blocked. */
  save(): SavedChronicle {
    const facts = this.#facts.map((each) => each.save());
    return { floor: this.floor, time: this.#turn.time, facts, window: this.window.save() };
  }

  restore({ floor, time, facts, window }: SavedChronicle): void {
    this.floor = floor;
    this.#turn.time = time;
    this.#facts.forEach((each: Restorable, i) => each.restore(facts[i]));
    this.window.restore(window);
    for (const feed of this.#feeds) feed.restore({ floor, rows: undefined, isEmpty: true });
  }

  held(): unknown {
    return this.#inner;
  }

  #nextTurn(): number {
    if (this.#isFresh) return this.#turn.time + 1;
    let next = Infinity;
    for (const feed of this.#feeds) next = Math.min(next, feed.nextRow);
    for (const facts of this.#facts) next = Math.min(next, facts.due);
    return next;
  }

  #takeTurns(): void {
    const [inner, turn] = [this.#inner, this.#turn];
    for (;;) {
      if (!this.#isMidTurn) {
        const time = this.#nextTurn();
        if (time >= this.#bound && time > -Infinity) break;
        anew();
        this.#isFresh = false;
        this.#isMidTurn = turn.hasEvents = true;
        inner.open((turn.time = time));
      }
      if (turn.hasEvents) {
        for (const feed of this.#feeds) feed.feed(turn.time, inner);
        if (!inner.close(turn.time)) return;
        turn.hasEvents = false;
        for (const feed of this.#feeds) feed.expire(turn.time + 1);
        inner.open(turn.time + 1);
      }
      if (!inner.close(turn.time + 1)) return;
      this.#isMidTurn = false;
    }
    this.floor = Math.max(this.floor, this.#bound);
  }

  #factsOf(plan: Lasting): Facts {
    let facts = this.#byKey.get(factsKey(plan));
    if (facts) return facts;
    facts = new Facts(plan, this.#turn);
    const inputs = [project(plan.inputs[0], keep(plan.fact)), facts.ends?.plan];
    facts.inputs.forEach(({ push, isMomentary }, i) => this.#connect(inputs[i] as Plan, push, isMomentary));
    this.#inner.add(facts);
    this.#byKey.set(factsKey(plan), facts);
    this.#facts.push(facts);
    return facts;
  }

  /** Inputs are taken as sets, and one that is empty without events need not take its rows back. */
  #connect(plan: Plan, sink: Sink, isMomentary: boolean): void {
    if (plan.kind === 'distinct') this.#connect(plan.input, sink, isMomentary);
    else if (plan.kind === 'union') plan.inputs.forEach((input) => this.#connect(input, sink, isMomentary));
    else if (plan.kind === 'retain' && isMomentary) this.#inner.connect(plan.input, sink, true);
    else this.#inner.connect(plan, sink);
  }

  #nest(plan: Lasting, sink: Sink): void {
    const facts = this.#factsOf(plan);
    const give: Listener = (spells, sign) => sink({ ...rowsFor(plan, spells, this.#tick), sign });
    facts.listeners.push(give);
    let isFirst = true;
    const giveRestored = (): void => {
      const rows = isFirst ? rowsFor(plan, facts.holding, this.#tick) : undefined;
      isFirst = false;
      if (rows?.size) sink(added(rows));
    };
    this.#inner.add({ open: giveRestored });
  }
}
