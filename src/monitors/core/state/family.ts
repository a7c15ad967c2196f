// The instances of one stream. A step costs what it touches: those that it looks up, that tick, or that have an event.

import type { Period } from '../../../plan/monitor/specification.js';
import type { Integer } from '../../../values/value.js';
import { Items } from '../../../values/weight.js';
import { keyOf } from '../../data/plain.js';
import type { MonitorRecord } from '../../data/value.js';
import type { Outcome, SavedOutcome } from '../fault.js';
import { restoreOutcome, saveOutcome } from '../fault.js';
import { ClockHeap, LocalClock } from './clock.js';
import type { Part } from './part.js';
import { Ring } from './ring.js';
import type { CountWindows, Key, TimeWindows } from './windows.js';

/** The key of the one instance of a stream with no parameters. */
export const ONLY = 0;

function keyFor(values: MonitorRecord): Key {
  return values.length === 0 ? ONLY : keyOf(values.length === 1 ? values[0] : values);
}

export class Instance {
  event: Outcome | undefined = undefined;
  last: Outcome | undefined = undefined;
  ring: Ring | undefined = undefined;
  clocks: readonly LocalClock<Instance>[] = [];
  /** Those that start at its spawning. */
  windows: readonly TimeWindows[] = [];
  isPicked = false;

  constructor(
    readonly key: Key,
    readonly parameters: MonitorRecord,
    readonly spawned: Integer,
    /** Instances are worked out, and report, in the order of their spawning. */
    readonly rank: number,
  ) {}

  held(): unknown {
    return [this.key, this.parameters, this.last, this.ring, this.windows, new Items(1 + this.clocks.length, 120)];
  }
}

const NOBODY: ReadonlySet<Instance> = new Set();

/** Instances by some of their parameters. */
export class Index {
  readonly #places: readonly number[];
  readonly #groups = new Map<Key, Set<Instance>>();

  constructor(places: readonly number[]) {
    this.#places = places;
  }

  find(key: Key): ReadonlySet<Instance> {
    return this.#groups.get(key) ?? NOBODY;
  }

  add(instance: Instance): void {
    const key = this.#keyOf(instance);
    this.#groups.set(key, (this.#groups.get(key) ?? new Set<Instance>()).add(instance));
  }

  remove(instance: Instance): void {
    const key = this.#keyOf(instance);
    const group = this.#groups.get(key);
    if (group?.delete(instance) && group.size === 0) this.#groups.delete(key);
  }

  #keyOf({ parameters }: Instance): Key {
    return keyFor(this.#places.map((place) => parameters[place]));
  }
}

type SavedInstance = readonly [parameters: SavedOutcome, spawned: Integer, last: SavedOutcome, parts: unknown[]];

export class Family implements Part<SavedInstance[]> {
  // What each instance needs. These are filled in while the step function is written.
  readonly periods: Period[] = [];
  readonly windowMakers: ((start: Integer) => TimeWindows)[] = [];
  /** The windows that end with the instance which they are over. */
  readonly countWindows: CountWindows[] = [];

  readonly byKey = new Map<Key, Instance>();
  /** Those with an event in this step. */
  readonly fired: Instance[] = [];
  /** The clocks that tick in this step. */
  readonly ticking: LocalClock<Instance>[] = [];
  readonly closing: Instance[] = [];

  readonly #depth: number;
  readonly #indexes = new Map<string, Index>();
  readonly #heap = new ClockHeap<Instance>();
  readonly #picked: Instance[] = [];
  #isAllPicked = false;
  #spawned = 0;

  /** `depth` is how many earlier events of an instance are read. */
  constructor(depth: number) {
    this.#depth = depth;
  }

  get due(): Integer | undefined {
    return this.#heap.first?.due;
  }

  indexOn(places: readonly number[]): Index {
    const index = this.#indexes.get(places.join()) ?? new Index(places);
    this.#indexes.set(places.join(), index);
    return index;
  }

  /** There is none with that key. */
  spawn(key: Key, parameters: MonitorRecord, time: Integer): Instance {
    const instance = new Instance(key, parameters, time, this.#spawned++);
    if (this.#depth > 1) instance.ring = new Ring(this.#depth);
    instance.clocks = this.periods.map((period) => new LocalClock(instance, period, time));
    instance.windows = this.windowMakers.map((make) => make(time));
    for (const clock of instance.clocks) this.#heap.add(clock);
    for (const index of this.#indexes.values()) index.add(instance);
    this.byKey.set(key, instance);
    return instance;
  }

  tick(time: Integer): void {
    for (let clock = this.#heap.first; clock?.due === time; clock = this.#heap.first) {
      clock.isTicking = true;
      clock.tick();
      this.#heap.settle(clock);
      this.ticking.push(clock);
    }
  }

  /** Names an instance of which a condition may hold. */
  pick(instance: Instance | undefined): void {
    if (!instance || instance.isPicked) return;
    instance.isPicked = true;
    this.#picked.push(instance);
  }

  pickAll(): void {
    this.#isAllPicked = true;
  }

  /** Those picked, in order. */
  picked(): readonly Instance[] {
    if (this.#isAllPicked) return [...this.byKey.values()];
    return this.#picked.length > 1 ? this.#picked.sort((a, b) => a.rank - b.rank) : this.#picked;
  }

  unpick(): void {
    this.#isAllPicked = false;
    while (this.#picked.length > 0) (this.#picked.pop() as Instance).isPicked = false;
  }

  /** Ends a step. */
  commit(): void {
    const { fired, ticking, closing } = this;
    for (let instance = fired.pop(); instance; instance = fired.pop()) {
      if (this.#depth > 0) instance.last = instance.event;
      instance.ring?.push(instance.event as Outcome);
      instance.event = undefined;
    }
    for (let clock = ticking.pop(); clock; clock = ticking.pop()) clock.isTicking = false;
    for (let instance = closing.pop(); instance; instance = closing.pop()) this.#remove(instance);
  }

  save(): SavedInstance[] {
    return Array.from(this.byKey.values(), (instance) => [
      saveOutcome(instance.parameters),
      instance.spawned,
      saveOutcome(instance.last),
      partsOf(instance).map((part) => part.save()),
    ]);
  }

  restore(saved: SavedInstance[]): void {
    for (const instance of this.byKey.values()) this.#remove(instance);
    for (const [plain, spawned, last, parts] of saved) {
      const parameters = restoreOutcome(plain) as MonitorRecord;
      const instance = this.spawn(keyFor(parameters), parameters, spawned);
      instance.last = restoreOutcome(last);
      for (const clock of instance.clocks) this.#heap.remove(clock);
      partsOf(instance).forEach((part, place) => part.restore(parts[place]));
      for (const clock of instance.clocks) this.#heap.add(clock);
    }
  }

  held(): unknown {
    return this.byKey;
  }

  #remove(instance: Instance): void {
    this.byKey.delete(instance.key);
    for (const clock of instance.clocks) this.#heap.remove(clock);
    for (const index of this.#indexes.values()) index.remove(instance);
    for (const windows of this.countWindows) windows.drop(instance.key);
  }
}

function partsOf({ ring, clocks, windows }: Instance): Part[] {
  return [...(ring ? [ring] : []), ...clocks, ...windows];
}
