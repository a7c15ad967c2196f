// An instant's answer, shared by all the subscribers to its query. Its texts are written once, and only if asked for.

import type { Answer } from '../../engine/answer.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import type { Column } from '../../values/value.js';
import { bindingsWriter } from '../answers/answer-text.js';
import { instantWriter } from '../answers/instant-text.js';
import { TextBuffer } from '../answers/text-buffer.js';

/** Of an answer's text. It is half of the longest string that JavaScript can hold. */
const MOST_ANSWER_BYTES = 256 << 20;

/** What the deliveries of one evaluation have in common. */
export class Speller {
  readonly query: string;
  readonly #writeInstant: (out: TextBuffer, time: number) => void;
  readonly #writeBindings: (out: TextBuffer, rows: Batch) => void;
  readonly #instantText = new TextBuffer();

  constructor(query: string, columns: readonly Column[], tick: Tick) {
    this.query = query;
    this.#writeInstant = instantWriter(tick);
    this.#writeBindings = bindingsWriter(columns, MOST_ANSWER_BYTES);
  }

  instant(time: number): string {
    this.#writeInstant(this.#instantText, time);
    return this.#instantText.take().toString();
  }

  bindings(rows: Batch): string | OntideError {
    const out = new TextBuffer();
    this.#writeBindings(out, rows);
    if (out.length <= MOST_ANSWER_BYTES) return out.take().toString();
    const message = `an answer of query ${this.query} has ${rows.size} rows, and is larger than ${MOST_ANSWER_BYTES >> 20} MiB`;
    return new OntideError('limit', message, undefined, 'ISTREAM, LIMIT or a shorter window gives smaller answers.');
  }
}

export class Delivery {
  readonly answer: Answer;
  readonly #speller: Speller;
  #time: string | undefined;
  #bindings: string | OntideError | undefined;

  constructor(answer: Answer, speller: Speller) {
    this.answer = answer;
    this.#speller = speller;
  }

  get query(): string {
    return this.#speller.query;
  }

  /** Absent for a query that reads no stream. */
  get time(): string | undefined {
    const { time } = this.answer;
    return time === undefined ? undefined : (this.#time ??= this.#speller.instant(time));
  }

  /** As in SPARQL's JSON results, without the array's brackets. Throws if that is too large for a message. */
  bindings(): string {
    this.#bindings ??= this.#speller.bindings(this.answer.rows);
    if (this.#bindings instanceof OntideError) throw this.#bindings;
    return this.#bindings;
  }
}
