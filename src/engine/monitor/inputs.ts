// The rows that wait for a monitor, read as its inputs' values. A cell that cannot be one is set aside and counted.

import type { MonitorValue } from '../../monitors/data/value.js';
import { cellReader, MISFIT, type CellReader } from '../../monitors/query/cells.js';
import type { Input } from '../../plan/monitor/specification.js';
import type { Scan } from '../../plan/plan.js';
import type { TimedBatch, Vector } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { lexical } from '../../values/lexical.js';
import { shortened } from '../../values/phrases.js';
import { Queue } from '../../values/queue.js';
import { formatTime, type Tick } from '../../values/time.js';
import type { Value } from '../../values/value.js';
import type { Reader } from '../windows/feed.js';
import { scanReader } from '../windows/scan.js';

const LONGEST_SHOWN = 60;

const NO_ROWS: TimedBatch = { size: 0, vectors: [], times: new Float64Array(0) };

/** For one input and one reason. */
export interface SetAside {
  readonly input: number;
  readonly isRepeat: boolean;
  readonly first: { readonly time: number; readonly text: string };
  count: number;
}

export class Inputs {
  /** The time of the first row that has not been taken, or Infinity. */
  nextTime = Infinity;
  setAside: SetAside[] = [];
  readonly #inputs: readonly Input[];
  readonly #scan: Scan;
  readonly #tick: Tick;
  readonly #readers: readonly CellReader[];
  readonly #project: Reader;
  readonly #values: (MonitorValue | undefined)[];
  readonly #waiting = new Queue<TimedBatch>();
  #projected: readonly Vector[] = [];
  #rows = NO_ROWS;
  #row = 0;

  constructor(inputs: readonly Input[], scan: Scan, tick: Tick) {
    this.#inputs = inputs;
    this.#scan = scan;
    this.#tick = tick;
    this.#readers = inputs.map((input, i) => cellReader(input, scan.columns[i].type) as CellReader);
    this.#project = scanReader(scan, tick, ({ vectors }) => (this.#projected = vectors));
    this.#values = inputs.map(() => undefined);
  }

  /** At least one. */
  append(rows: TimedBatch): void {
    this.#project(rows, 1);
    this.#waiting.push({ size: rows.size, vectors: this.#projected, times: rows.times });
    if (this.nextTime === Infinity) this.#nextBatch();
  }

  /** The values of the next row, or of all the rows at its time. They stand until the next call. */
  take(allAtItsTime: boolean): readonly (MonitorValue | undefined)[] {
    const values = this.#values;
    const time = this.nextTime;
    for (let input = 0; input < values.length; input++) values[input] = this.#read(input);
    this.#nextRow();
    while (allAtItsTime && this.nextTime === time) {
      for (let input = 0; input < values.length; input++) {
        const value = this.#read(input);
        if (values[input] === undefined) values[input] = value;
        else if (value !== undefined) this.#note(input, true);
      }
      this.#nextRow();
    }
    return values;
  }

  warnings(query?: string): Diagnostic[] {
    return this.setAside.map(({ input, isRepeat, first, count }) => {
      const { name, location } = this.#inputs[input];
      const cells = count === 1 ? '1 value' : `${count} values`;
      const what = `${query === undefined ? '' : `in query ${query}, `}input ${name} has set aside ${cells}`;
      const why = isRepeat ? 'at a time when it had one already' : 'that its type does not have';
      const example = `${count === 1 ? '' : 'the first is '}${first.text} at ${formatTime(first.time, this.#tick)}`;
      const hint = isRepeat ? 'In TeSSLa a stream has at most one event at a time, so the first stands.' : undefined;
      return { message: `${what} ${why}: ${example}`, location, hint };
    });
  }

  held(): unknown {
    return this.#waiting;
  }

  #cell(input: number): Value {
    return this.#rows.vectors[input][this.#row];
  }

  #read(input: number): MonitorValue | undefined {
    const cell = this.#cell(input);
    if (cell === null) return undefined;
    const value = this.#readers[input](cell);
    return value === MISFIT ? this.#note(input, false) : value;
  }

  #note(input: number, isRepeat: boolean): undefined {
    const known = this.setAside.find((each) => each.input === input && each.isRepeat === isRepeat);
    if (known) return void known.count++;
    const whole = lexical(this.#scan.columns[input].type, this.#cell(input));
    const text = JSON.stringify(shortened(whole, LONGEST_SHOWN));
    this.setAside.push({ input, isRepeat, first: { time: this.nextTime, text }, count: 1 });
    return undefined;
  }

  #nextRow(): void {
    if (++this.#row < this.#rows.size) this.nextTime = this.#rows.times[this.#row];
    else this.#nextBatch();
  }

  #nextBatch(): void {
    const rows = this.#waiting.first;
    if (rows) this.#waiting.shift();
    this.#rows = rows ?? NO_ROWS;
    this.#row = 0;
    this.nextTime = rows ? rows.times[0] : Infinity;
  }
}
