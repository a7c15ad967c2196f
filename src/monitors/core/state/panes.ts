// A queue of panes with the summary of them all, in amortised constant time and with no subtraction: two stacks.

import type { Integer } from '../../../values/value.js';
import type { MonitorRecord } from '../../data/value.js';
import type { Outcome } from '../fault.js';
import type { Aggregator, Summary } from './aggregator.js';

interface Pane {
  /** When it leaves the window. */
  readonly end: Integer;
  summary: Summary;
  /** On the older stack, its summary merged with those of the later panes there. */
  onwards: Summary;
}

export interface SavedPanes {
  readonly panes: readonly (readonly [end: Integer, summary: unknown])[];
  /** How many are on the older stack. A product of floats depends on how it is grouped. */
  readonly older: number;
}

const NO_PARAMETERS: MonitorRecord = [];

export class Panes {
  readonly #aggregator: Aggregator;
  /** The oldest is last. */
  #older: Pane[] = [];
  /** The newest is last. */
  #newer: Pane[] = [];
  /** Of the newer stack. */
  #middle: Summary;
  /** It comes after both stacks, and takes events. They are empty if there is none. */
  #open: Pane | undefined;

  constructor(aggregator: Aggregator) {
    this.#aggregator = aggregator;
  }

  get size(): number {
    return this.#open ? this.#older.length + this.#newer.length + 1 : 0;
  }

  get lastEnd(): Integer | undefined {
    return this.#open?.end;
  }

  get summary(): Summary {
    const earlier = this.#aggregator.merge(this.#older.at(-1)?.onwards, this.#middle);
    return this.#aggregator.merge(earlier, this.#open?.summary);
  }

  /** Panes end in the order in which they begin. */
  add(end: Integer, event: Outcome, time: Integer): void {
    const pane = this.#open?.end === end ? this.#open : this.#begin(end);
    pane.summary = this.#aggregator.add(pane.summary, event, time, NO_PARAMETERS);
  }

  /** Drops the panes that have ended by then. */
  expire(time: Integer): void {
    while (this.#open && (this.#older.at(-1) ?? this.#newer.at(0) ?? this.#open).end <= time) {
      if (this.#older.length === 0) this.#turn();
      if (!this.#older.pop()) this.#open = undefined;
    }
  }

  save(): SavedPanes {
    const panes = this.#open ? [...this.#older.toReversed(), ...this.#newer, this.#open] : [];
    return { panes: panes.map(({ end, summary }) => [end, this.#aggregator.save(summary)]), older: this.#older.length };
  }

  restore({ panes, older }: SavedPanes): void {
    panes.forEach(([end, summary], place) => {
      this.#begin(end).summary = this.#aggregator.restore(summary);
      if (place === older) this.#turn();
    });
  }

  held(): unknown {
    return [this.#older, this.#newer, this.#middle, this.#open];
  }

  #begin(end: Integer): Pane {
    if (this.#open) {
      this.#middle = this.#aggregator.merge(this.#middle, this.#open.summary);
      this.#newer.push(this.#open);
    }
    return (this.#open = { end, summary: undefined, onwards: undefined });
  }

  /** Turns the newer stack over onto the empty older one. */
  #turn(): void {
    [this.#older, this.#newer] = [this.#newer.reverse(), this.#older];
    this.#middle = undefined;
    let onwards: Summary;
    for (const pane of this.#older) onwards = pane.onwards = this.#aggregator.merge(pane.summary, onwards);
  }
}
