// Windows over one stream or instance. A time window is read only when its clock ticks, so a pane is the events that
// leave at the same tick: there is at most one for each period in its length, whatever the rate of events.

import type { CountSpan, TimeSpan } from '../../../plan/monitor/specification.js';
import { addIntegers, floorDivide, multiplyIntegers, subtractIntegers, toInteger } from '../../../values/integer.js';
import type { Integer } from '../../../values/value.js';
import type { keyOf } from '../../data/plain.js';
import type { Outcome } from '../fault.js';
import type { Aggregator } from './aggregator.js';
import type { SavedPanes } from './panes.js';
import { Panes } from './panes.js';
import type { Part } from './part.js';

/** Tells the instances of a stream apart. */
export type Key = ReturnType<typeof keyOf>;

/** The first tick, counted from the clock's start, by which an event has left, and the last time that leaves with it. */
function leaving({ length, period }: TimeSpan, time: Integer): [end: Integer, until: Integer] {
  if (length.per === 1 && period.per === 1 && typeof period.units === 'number') {
    const ticks = floorDivide(addIntegers(addIntegers(time, length.units), period.units - 1), period.units);
    const end = multiplyIntegers(ticks, period.units);
    return [end, subtractIntegers(end, length.units)];
  }
  const scale = BigInt(length.per) * BigInt(period.per);
  const long = BigInt(length.units) * BigInt(period.per);
  const step = BigInt(period.units) * BigInt(length.per);
  const end = ((BigInt(time) * scale + long + step - 1n) / step) * step;
  return [toInteger(end / scale), toInteger((end - long) / scale)];
}

/** What a step does with a window term. `key` is that of the target's instance. */
abstract class Windows implements Part<[Key, SavedPanes][]> {
  // Most windows are over a single stream or instance, and need no map.
  #firstKey: Key | undefined;
  #first: Panes | undefined;
  #others: Map<Key, Panes> | undefined;

  constructor(protected readonly aggregator: Aggregator) {}

  abstract feed(key: Key, event: Outcome, time: Integer): void;
  abstract read(key: Key, time: Integer): Outcome;

  drop(key: Key): void {
    if (key === this.#firstKey) this.#firstKey = this.#first = undefined;
    else this.#others?.delete(key);
  }

  save(): [Key, SavedPanes][] {
    return this.entries().map(([key, panes]) => [key, panes.save()]);
  }

  restore(saved: [Key, SavedPanes][]): void {
    for (const [key, panes] of saved) this.make(key).restore(panes);
  }

  protected get size(): number {
    return (this.#others?.size ?? 0) + (this.#first ? 1 : 0);
  }

  protected entries(): [Key, Panes][] {
    const others = [...(this.#others ?? [])];
    return this.#first ? [[this.#firstKey as Key, this.#first], ...others] : others;
  }

  protected find(key: Key): Panes | undefined {
    return key === this.#firstKey ? this.#first : this.#others?.get(key);
  }

  protected make(key: Key): Panes {
    const panes = new Panes(this.aggregator);
    if (this.#first || Number.isNaN(key)) (this.#others ??= new Map()).set(key, panes);
    else [this.#firstKey, this.#first] = [key, panes];
    return panes;
  }

  held(): unknown {
    return [this.#first, this.#others];
  }
}

/** Below this many windows, none is looked for to drop. */
const FEW = 16;

export class TimeWindows extends Windows {
  readonly #span: TimeSpan;
  readonly #start: Integer;
  /** The first tick at which it has its full length. */
  readonly #full: Integer;
  /** Events up to `#until` leave at `#end`. */
  #until: Integer = -1;
  #end: Integer = 0;
  #crowded = FEW;

  constructor(aggregator: Aggregator, span: TimeSpan, start: Integer) {
    super(aggregator);
    this.#span = span;
    this.#start = start;
    this.#full = addIntegers(start, leaving(span, 0)[0]);
  }

  feed(key: Key, event: Outcome, time: Integer): void {
    if (time > this.#until) {
      const [end, until] = leaving(this.#span, subtractIntegers(time, this.#start));
      this.#end = addIntegers(this.#start, end);
      this.#until = addIntegers(this.#start, until);
    }
    const panes = this.find(key) ?? this.#makeRoom(key, time);
    if (panes.lastEnd !== this.#end) panes.expire(time);
    panes.add(this.#end, event, time);
  }

  read(key: Key, time: Integer): Outcome {
    const panes = this.find(key);
    panes?.expire(time);
    return this.aggregator.result(panes?.summary, time >= this.#full);
  }

  /** Instances come and go, so the windows that have emptied are dropped whenever their number has doubled. */
  #makeRoom(key: Key, time: Integer): Panes {
    if (this.size >= this.#crowded) {
      for (const [other, panes] of this.entries()) {
        panes.expire(time);
        if (panes.size === 0) this.drop(other);
      }
      this.#crowded = Math.max(FEW, 2 * this.size);
    }
    return this.make(key);
  }
}

/** Each event is a pane, and is known by its number. */
export class CountWindows extends Windows {
  readonly #length: number;

  constructor(aggregator: Aggregator, { length }: CountSpan) {
    super(aggregator);
    this.#length = length;
  }

  feed(key: Key, event: Outcome, time: Integer): void {
    const panes = this.find(key) ?? this.make(key);
    const end = Number(panes.lastEnd ?? 0) + 1;
    panes.add(end, event, time);
    panes.expire(end - this.#length);
  }

  read(key: Key): Outcome {
    const panes = this.find(key);
    return this.aggregator.result(panes?.summary, (panes?.size ?? 0) >= this.#length);
  }
}
