// Runs a monitor over one trace with no project, by the conventions of its language's own interpreter.

import { MonitorError } from '../../monitors/core/fault.js';
import { Monitor } from '../../monitors/core/monitor.js';
import type { Specification } from '../../plan/monitor/specification.js';
import { warningAbout } from '../../sources/notes.js';
import { Spelling, type Found } from '../../sources/spelling.js';
import { Transcoder } from '../../sources/transcoder.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import type { Integer } from '../../values/value.js';
import { TextBuffer } from '../answers/text-buffer.js';
import { CsvEvents } from './csv-events.js';
import { Steps } from './steps.js';
import { TraceTimes } from './times.js';
import { TraceEvents } from './trace-events.js';
import { verdictPrinter } from './verdicts.js';

export interface MonitorRunOptions {
  /** How messages call the trace. If it ends in .csv or .trace that is its format, and otherwise the language's own is. */
  readonly name: string;
  /** Takes whole lines, which are good only during the call. It must not return before there is room for more. */
  readonly write: (lines: Buffer) => void;
  /** The last time, in the specification's units, whether the trace ends before it or goes on. */
  readonly until?: Integer;
  readonly onlyTriggers?: boolean;
  /** Whether an event that is no input is a fault, and not a warning. */
  readonly rejectsUndeclared?: boolean;
  /** How the numbers of CSV are spelled, if that has been looked into. */
  readonly found?: Found;
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** Bytes gathered for one write. */
const WRITE_SIZE = 1 << 16;

export function isCsvTrace({ language }: Specification, name: string): boolean {
  return language === 'rtlola' ? !/\.trace$/i.test(name) : /\.[ct]sv$/i.test(name);
}

/** A fault in the trace or the monitor is thrown as an OntideError, once the verdicts before it are written. */
export class MonitorRun {
  readonly #steps: Steps;
  readonly #events: TraceEvents | CsvEvents;
  readonly #out = new TextBuffer(2 * WRITE_SIZE);
  readonly #write: MonitorRunOptions['write'];
  readonly #options: MonitorRunOptions;
  readonly #transcoder = new Transcoder();
  readonly #spelling: Spelling;
  /** The time of the last verdict, and where the verdicts of that time begin. */
  #stepTime: Integer | undefined;
  #stepStart = 0;

  constructor(specification: Specification, options: MonitorRunOptions) {
    const { name, write, until, onlyTriggers = false } = options;
    const out = this.#out;
    const print = verdictPrinter(specification, out, onlyTriggers);
    const isByTime = specification.stepping === 'time';
    const monitor = new Monitor(specification, (output, time, value, parameters) => {
      if (!isByTime || time !== this.#stepTime) {
        // Timers can give any number of verdicts between two lines of the trace.
        if (out.length >= WRITE_SIZE) write(out.take());
        this.#stepTime = isByTime ? time : undefined;
        this.#stepStart = out.length;
      }
      print(output, time, value, parameters);
    });
    this.#write = write;
    this.#steps = new Steps(specification, monitor, until);
    this.#options = options;
    this.#spelling = new Spelling({}, options.found);
    this.#events = isCsvTrace(specification, name)
      ? new CsvEvents(this.#steps, name, this.#spelling)
      : new TraceEvents(this.#steps, options);
  }

  /** Whether the trace has gone past `until`, so that no more of it is wanted. */
  get isOver(): boolean {
    return this.#steps.isOver;
  }

  /** Bytes that may be cut anywhere. It writes every verdict that they make certain. */
  push(bytes: Buffer): void {
    this.#writeAfter(() => this.#events.splitter.push(this.#transcoder.push(bytes)));
  }

  /** For when the next bytes may be long in coming: a time at which every input has had its event need not wait. */
  pause(): void {
    if (this.#events.splitter.unfinishedLine === undefined) this.#writeAfter(() => this.#steps.takeIfFull());
  }

  end(): void {
    this.#writeAfter(() => {
      this.#events.splitter.push(this.#transcoder.end());
      this.#events.splitter.end();
      this.#steps.end();
    });
  }

  #sayNotes(): void {
    const [{ notes }, { note }] = [this.#spelling, this.#transcoder];
    if (note) notes.add(note);
    const warning = warningAbout(this.#options.name, notes.take());
    if (warning) this.#options.onWarning?.(warning);
  }

  #writeAfter(work: () => void): void {
    let length: number | undefined;
    try {
      work();
    } catch (error) {
      if (!(error instanceof MonitorError)) throw error;
      // TeSSLa prints nothing of a time at which it fails.
      if (error.time === this.#stepTime) length = this.#stepStart;
      const time = new TraceTimes(this.#steps.specification).show(error.time);
      throw new OntideError(error.code, `${error.message}, at time ${time}`, error.location);
    } finally {
      this.#sayNotes();
      const lines = this.#out.take().subarray(0, length);
      if (lines.length > 0) this.#write(lines);
    }
  }
}
