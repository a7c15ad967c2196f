// Makes a row of each event of an RDF stream: reads its time, gives it blank nodes of its own, and packs its graph.

import { createHash } from 'node:crypto';
import type { OntideError } from '../../values/errors.js';
import { packGraph } from '../../values/event-graph.js';
import { shortened } from '../../values/phrases.js';
import { blank, kindOf, textOf } from '../../values/term.js';
import type { Term } from '../../values/term.js';
import { parseTime, parseTimestamp } from '../../values/time.js';
import type { Chunk, RejectedRow } from '../chunk.js';
import type { RdfShape } from '../definition.js';
import { EventTime, parseFraction } from '../event-time.js';

const OUT_OF_RANGE = 'is out of range for an event time';

export type EventSink = Pick<EventRows, 'add' | 'reject'>;

export class EventRows {
  readonly #shape: RdfShape;
  readonly #file: string | undefined;
  readonly #numbers: EventTime;
  readonly #blankPrefix: string;
  #graphs: string[] = [];
  #times: number[] = [];
  #lines: number[] = [];
  #rejected: RejectedRow[] = [];

  /** `file` is absent for events that were pushed. */
  constructor(shape: RdfShape, file: string | undefined) {
    this.#shape = shape;
    this.#file = file;
    this.#numbers = new EventTime('decimal', shape);
    this.#blankPrefix = `e${createHash('sha256').update(shape.source.name).digest('hex').slice(0, 8)}`;
  }

  /** Takes over `terms`. Gives what is wrong with the time, if anything is, and then adds no row. */
  add(terms: Term[], time: Term, line: number): string | undefined {
    const ticks = this.#ticksOf(time);
    if (typeof ticks === 'string') return ticks;
    this.#relabel(terms, ticks);
    this.#graphs.push(packGraph(terms));
    this.#times.push(ticks);
    this.#lines.push(line);
    return undefined;
  }

  /** `text` is for the message. `whole` gives all of the event, if there is more of it. */
  reject(line: number, problem: string, text?: string, whole = (): string | undefined => text): void {
    const value = text && shortened(text);
    const kept = this.#shape.keepsText ? whole() : undefined;
    const row = { file: this.#file, line, value, message: value ? `${problem}: ${value}` : problem };
    this.#rejected.push(kept === undefined ? row : { ...row, original: { text: kept } });
  }

  /** The rows since the last call. */
  take(fault?: OntideError): Chunk {
    const rows = { size: this.#graphs.length, vectors: [this.#graphs], times: Float64Array.from(this.#times) };
    const rejected = this.#rejected.sort((a, b) => a.line - b.line);
    const chunk = { rows, file: this.#file, lines: Float64Array.from(this.#lines), rejected, fault };
    this.#graphs = [];
    this.#times = [];
    this.#lines = [];
    this.#rejected = [];
    return chunk;
  }

  /** Or the reason why there are none. */
  #ticksOf(time: Term): number | string {
    const { tick, zone, timeUnit } = this.#shape;
    if (kindOf(time) !== 'literal') return 'is not a literal';
    const text = textOf(time);
    if (!parseFraction(text)) {
      return parseTime(text, tick, zone) ?? (parseTimestamp(text) === undefined ? 'is not a timestamp' : OUT_OF_RANGE);
    }
    if (timeUnit === undefined) return 'is a number, so the time of the stream needs a unit';
    const ticks = this.#numbers.ofText(text);
    return Number.isNaN(ticks) ? OUT_OF_RANGE : ticks;
  }

  /** The count starts anew with the process, so the time is part of a label too. Capitals part it, as they print unescaped. */
  #relabel(terms: Term[], ticks: number): void {
    let labels: Map<Term, Term> | undefined;
    let event: string | undefined;
    for (let at = 0; at < terms.length; at++) {
      if (kindOf(terms[at]) !== 'blank') continue;
      labels ??= new Map();
      event ??= `${this.#blankPrefix}T${ticks.toString(36)}E${this.#shape.rdf.labelled.events++}`;
      const label = labels.get(terms[at]) ?? blank(`${event}N${labels.size}`);
      labels.set(terms[at], label);
      terms[at] = label;
    }
  }
}
