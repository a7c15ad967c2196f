// The rows whose time is the instant, which is how a sequence pattern gives each match once. Instants only move on, so
// unlike a join with the clock, it keeps no row whose time has passed.

import { conjuncts, isCall } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { gather, newValues } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import { ticksToMicros } from '../../values/time.js';
import type { Integer } from '../../values/value.js';
import { placesIn } from '../layout.js';
import type { Change, Operator, Sink } from '../operator.js';

export interface TimedRows {
  readonly rows: Plan;
  /** The place of their time among their columns. */
  readonly time: number;
}

/** If the plan keeps the rows for which an `exists` finds that the clock shows their time. */
export function testedByClock(plan: Plan): TimedRows | undefined {
  if (plan.kind !== 'filter' || plan.input.kind !== 'exists') return undefined;
  const { inputs, condition, name } = plan.input;
  const [rows, right] = inputs;
  const clock = right.kind === 'distinct' ? right.input : right;
  if (clock.kind !== 'clock' || clock.of || !isCall(condition, 'sameTerm')) return undefined;
  const [time, now] = condition.args;
  if (time.kind !== 'column' || time.type !== 'timestamp' || now.kind !== 'column' || now.name !== clock.name)
    return undefined;
  const isRequired = conjuncts(plan.condition).some((test) => test.kind === 'column' && test.name === name);
  const [place] = placesIn(rows, [time]);
  return isRequired && place >= 0 ? { rows, time: place } : undefined;
}

/** The changes to the rows of one time, and how many rows they add up to. */
interface Due {
  readonly changes: Change[];
  count: number;
}

/** It must be opened before its input is. Its rows have the column of the `exists` too. */
export class AtInstant implements Operator {
  readonly #time: number;
  readonly #tick: Tick;
  readonly #sink: Sink;
  #now: Integer = -Infinity;
  readonly #given: Change[] = [];
  readonly #ahead = new Map<Integer, Due>();

  constructor(time: number, tick: Tick, sink: Sink) {
    this.#time = time;
    this.#tick = tick;
    this.#sink = sink;
  }

  open(instant: number): void {
    const now = ticksToMicros(instant, this.#tick);
    if (now === this.#now) return;
    this.#now = now;
    // Undone from the last, so that no row is retracted before it is there.
    for (let last; (last = this.#given.pop());) {
      this.#sink({ size: last.size, vectors: last.vectors, sign: last.sign > 0 ? -1 : 1 });
    }
    for (const change of this.#ahead.get(now)?.changes ?? []) this.#give(change);
    this.#ahead.delete(now);
  }

  readonly push: Sink = (change) => {
    const { size, sign } = change;
    const times = change.vectors[this.#time];
    for (let from = 0, to = 0; from < size; from = to) {
      const time = times[from] as Integer | null;
      while (to < size && times[to] === time) to++;
      if (time === null) continue;
      if (time < this.#now) {
        // No instant may have had this time.
        this.#ahead.delete(time);
        continue;
      }
      const { vectors } =
        to - from === size
          ? change
          : gather(
              change,
              Array.from({ length: to - from }, (_, i) => from + i),
            );
      const part = { size: to - from, vectors, sign };
      if (time === this.#now) this.#give(part);
      else this.#hold(time, part);
    }
  };

  held(): unknown {
    return [this.#given, this.#ahead];
  }

  #hold(time: Integer, change: Change): void {
    const due = this.#ahead.get(time) ?? { changes: [], count: 0 };
    due.changes.push(change);
    due.count += change.sign * change.size;
    if (due.count > 0) this.#ahead.set(time, due);
    else this.#ahead.delete(time);
  }

  #give({ size, vectors, sign }: Change): void {
    const change = { size, vectors: [...vectors, newValues(size).fill(true)], sign };
    this.#given.push(change);
    this.#sink(change);
  }
}
