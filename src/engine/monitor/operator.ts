// Runs a `monitor` node. It stands in for the window that it reads, and takes that window's rows at its own pace: between
// instants it runs ahead, as far as the rows are complete, to the next tick at which it has a verdict. So a step that
// gives none costs no instant, and it is never further on than the instant that is being answered.

import { Monitor, type SavedMonitor } from '../../monitors/core/monitor.js';
import { cellWriters } from '../../monitors/query/cells.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Monitoring } from '../../plan/monitoring.js';
import type { StreamWindow, Window } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { batchOf, firstRowFrom, sliceTimed } from '../../values/batch.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { formatTime, type Tick } from '../../values/time.js';
import type { Integer, Value } from '../../values/value.js';
import { Timing } from '../../windows/timing.js';
import type { Awaiting } from '../awaiting.js';
import type { Holder } from '../operator.js';
import type { Feed } from '../windows/feed.js';
import { Inputs, type SetAside } from './inputs.js';
import { TimeScale } from './time-scale.js';

/** A gap between rows may hold any number of timers. After so many with no verdict, other work gets a turn. */
const MOST_TIMERS = 1 << 16;

/** A fault in working out a monitor's equations. It ends that query, and those that read it. */
export class MonitorFault extends OntideError {}

interface Saved {
  readonly floor: number;
  readonly origin: number;
  readonly monitor: SavedMonitor;
  readonly held: Batch;
  readonly heldAt: number | undefined;
  readonly setAside: SetAside[];
}

export class MonitorOperator implements Feed, Holder, Awaiting {
  readonly stream: string;
  readonly window: Window;
  readonly key: string;
  readonly timing: Timing;
  watermark = -Infinity;
  suppliedTo = Infinity;
  /** The time of the verdicts that it holds. */
  gainedAt: number | undefined;
  readonly lostAt = undefined;
  /** It counts only if the query gets as far as its time. */
  fault: { readonly time: number; readonly error: MonitorFault } | undefined;
  isBlocked = false;
  readonly ready = undefined;

  readonly #tick: Tick;
  readonly #monitor: Monitor;
  readonly #inputs: Inputs;
  readonly #scale: TimeScale;
  readonly #mergesRows: boolean;
  /** It takes no rows from before this time. */
  #floor: number;
  #lastRow = -Infinity;
  /** The ticks of its last step, and of its next timer. */
  #stepped = -Infinity;
  #nextTimer = Infinity;
  #timersLeft = MOST_TIMERS;
  #held: Batch;
  /** What its last step's tick has given, until the query comes to that instant. */
  #verdicts: { size: number; readonly vectors: Value[][] } | undefined;

  constructor(plan: Monitoring, tick: Tick) {
    const { specification, columns } = plan;
    const [scan] = streamScans(plan);
    const of = scan.window as StreamWindow;
    this.stream = of.stream;
    this.window = of.window;
    this.key = windowKey(of);
    this.timing = new Timing(of.window, tick);
    this.#tick = tick;
    this.#floor = this.timing.start(Infinity);
    this.#scale = new TimeScale(specification.unit, tick, this.#floor > -Infinity ? this.#floor : Infinity);
    this.#mergesRows = specification.stepping === 'time';
    this.#held = batchOf([], columns.length);
    const inputs = specification.streams.filter((stream) => stream.kind === 'input');
    this.#inputs = new Inputs(inputs, scan, tick);

    const writers = cellWriters(specification);
    const last = columns.length - 1;
    this.#monitor = new Monitor(specification, (_output, _time, value, parameters) => {
      if (!this.#verdicts && last === 0) return void (this.#verdicts = { size: 1, vectors: [[writers[0](value)]] });
      const verdicts = (this.#verdicts ??= { size: 0, vectors: columns.map(() => []) });
      for (let i = 0; i < last; i++) verdicts.vectors[i].push(writers[i](parameters[i]));
      verdicts.vectors[last].push(writers[last](value));
      verdicts.size++;
    });
    this.#noteTimer();
  }

  /** The tick of its time 0, or Infinity while that waits for the first row. */
  get origin(): number {
    return this.#scale.origin;
  }

  get isEmpty(): boolean {
    return this.#held.size === 0;
  }

  get forgetsInstants(): boolean {
    return this.timing.isScheduled || this.window.from.kind === 'ago' || this.gainedAt !== undefined;
  }

  get nextChange(): number {
    return this.#hasNews ? this.#stepped : Math.min(this.#nextStep, this.watermark);
  }

  append(rows: TimedBatch): void {
    const from = rows.times[0] < this.#floor ? firstRowFrom(rows, this.#floor) : 0;
    if (from === rows.size) return;
    this.#inputs.append(sliceTimed(rows, from, rows.size));
    this.#lastRow = rows.times[rows.size - 1];
    if (this.#scale.origin < Infinity) return;
    this.#scale.origin = rows.times[from];
    this.#noteTimer();
  }

  /** While no instant is open. Past the end of a stream, timers fire only as far as they are asked for. */
  runAhead(): void {
    this.#run(this.watermark === Infinity ? this.#lastRow + 1 : this.watermark);
  }

  expire(): void {
    // Verdicts stay until the next ones come.
  }

  feed(instant: number): void {
    const end = Math.min(instant + 1, Math.max(this.watermark, this.#lastRow));
    do {
      if (this.#nextStep < end) this.#run(end);
      if (this.#stepped > instant || !this.#holdVerdicts()) break;
      if (this.#stepped === instant) this.#timersLeft = MOST_TIMERS;
    } while (this.#stepped < instant);
    this.isBlocked = this.#timersLeft <= 0;
  }

  /** Runs ahead, and is fed to the verdicts that it comes to if they are whole and lie between these times. Gives theirs. */
  feedBetween(after: number, before: number): number | undefined {
    this.runAhead();
    if (this.#stepped <= after || this.#stepped >= before || !this.#holdVerdicts()) return undefined;
    this.#timersLeft = MOST_TIMERS;
    this.isBlocked = false;
    return this.#stepped;
  }

  resume(): void {
    if (this.isBlocked) this.#timersLeft = MOST_TIMERS;
    this.isBlocked = false;
  }

  contents(): Batch {
    return this.#held;
  }

  /** About the cells that it has set aside. */
  warnings(query?: string): Diagnostic[] {
    return this.#inputs.warnings(query);
  }

  /** Whether it has taken all steps up to this time and no other, and has handed over what they gave. */
  standsAt(time: number): boolean {
    return !this.#hasNews && this.#stepped <= time && time < this.#nextStep;
  }

  /** Only where it `standsAt`. */
  save(instant: number): Saved {
    return {
      floor: Math.max(this.#floor, instant + 1),
      origin: this.origin,
      monitor: this.#monitor.save(),
      held: this.#held,
      heldAt: this.gainedAt,
      setAside: this.#inputs.setAside,
    };
  }

  restore({ floor, origin, monitor, held, heldAt, setAside }: Saved): void {
    this.#floor = floor;
    this.#scale.origin = origin;
    this.#monitor.restore(monitor);
    this.#held = held;
    this.gainedAt = heldAt;
    this.#inputs.setAside = setAside;
    this.#noteTimer();
  }

  held(): unknown {
    return [this.#monitor, this.#inputs, this.#held, this.#verdicts];
  }

  get #hasNews(): boolean {
    return this.#verdicts !== undefined || this.fault !== undefined;
  }

  get #nextStep(): number {
    return Math.min(this.#inputs.nextTime, this.#nextTimer);
  }

  /** If all the steps of their tick have been taken. */
  #holdVerdicts(): boolean {
    if (!this.#verdicts || this.fault || this.#nextStep === this.#stepped) return false;
    this.#held = this.#verdicts;
    this.#verdicts = undefined;
    this.gainedAt = this.#stepped;
    return true;
  }

  #noteTimer(): void {
    this.#nextTimer = this.#scale.tickAt(this.#monitor.nextTimer ?? Infinity);
  }

  /** Takes the steps before the tick `end`, but none at a later tick than a verdict's. */
  #run(end: number): void {
    if (this.fault) return;
    const monitor = this.#monitor;
    const inputs = this.#inputs;
    try {
      while (this.#timersLeft > 0) {
        const time = this.#nextStep;
        if (time >= end || (time > this.#stepped && this.#verdicts)) return;
        this.#stepped = time;
        // A row lies at the very start of its tick, so no timer of that tick comes before it.
        if (time === inputs.nextTime) {
          monitor.step(this.#scale.unitsAt(time), inputs.take(this.#mergesRows));
        } else {
          monitor.advance(monitor.nextTimer as Integer);
          this.#timersLeft--;
        }
        this.#noteTimer();
      }
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      const message = `${error.message}, at ${formatTime(this.#stepped, this.#tick)}`;
      this.fault = { time: this.#stepped, error: new MonitorFault(error.code, message, error.location, error.hint) };
    }
  }
}
