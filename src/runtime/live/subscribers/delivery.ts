// An instant's answer, shared by all the subscribers to its query. Its texts are written once, and only if asked for.

import { emptyAnswer, type Answer } from '../../../engine/answer.js';
import { difference } from '../../../engine/output/difference.js';
import type { Batch } from '../../../values/batch.js';
import { OntideError } from '../../../values/errors.js';
import type { Tick } from '../../../values/time.js';
import type { Column } from '../../../values/value.js';
import { bindingsWriter } from '../../answers/answer-text.js';
import { instantWriter } from '../../answers/instant-text.js';
import { TextBuffer } from '../../answers/text-buffer.js';

/** Of an answer's text. It is half of the longest string that JavaScript can hold. */
const MOST_ANSWER_BYTES = 256 << 20;

/** What the deliveries of one evaluation have in common. */
export class Speller {
  readonly query: string;
  readonly #writeInstant: (out: TextBuffer, time: number) => void;
  /** Each plan of the query has its own columns. */
  readonly #writers = new WeakMap<readonly Column[], (out: TextBuffer, rows: Batch) => void>();
  readonly #instantText = new TextBuffer();
  /** As in the last answer, with some to spare, so that a large text is not copied as it grows. */
  #bytesPerRow = 0;

  constructor(query: string, tick: Tick) {
    this.query = query;
    this.#writeInstant = instantWriter(tick);
  }

  instant(time: number): string {
    this.#writeInstant(this.#instantText, time);
    return this.#instantText.take().toString();
  }

  bindings({ columns, rows }: Answer): Buffer | OntideError {
    const out = new TextBuffer(Math.min(rows.size * this.#bytesPerRow, MOST_ANSWER_BYTES));
    const write = this.#writers.get(columns) ?? bindingsWriter(columns, MOST_ANSWER_BYTES);
    this.#writers.set(columns, write);
    write(out, rows);
    if (rows.size > 0) this.#bytesPerRow = Math.ceil((1.1 * out.length) / rows.size);
    if (out.length <= MOST_ANSWER_BYTES) return out.take();
    const message = `an answer of query ${this.query} has ${rows.size} rows, and is larger than ${MOST_ANSWER_BYTES >> 20} MiB`;
    return new OntideError('limit', message, undefined, 'ISTREAM, LIMIT or a shorter window gives smaller answers.');
  }
}

function unlessTooLarge(text: Buffer | OntideError): Buffer {
  if (text instanceof OntideError) throw text;
  return text;
}

export class Delivery {
  readonly answer: Answer;
  /** Of the ontology and static data that it was computed under. */
  readonly version: number;
  readonly #speller: Speller;
  readonly #previous: Answer | undefined;
  #time: string | undefined;
  #bindings: Buffer | OntideError | undefined;
  #difference: ReturnType<typeof difference> | undefined;
  #changes: readonly (Buffer | OntideError)[] | undefined;

  /** `previous` is the answer at the instant before, if there was one. */
  constructor(answer: Answer, speller: Speller, version: number, previous?: Answer) {
    this.answer = answer;
    this.version = version;
    this.#speller = speller;
    this.#previous = previous;
  }

  get query(): string {
    return this.#speller.query;
  }

  /** About how much memory its answer holds. */
  get bytes(): number {
    return 128 + 16 * this.answer.rows.size * this.answer.columns.length;
  }

  /** Absent for a query that reads no stream. */
  get time(): string | undefined {
    const { time } = this.answer;
    return time === undefined ? undefined : (this.#time ??= this.#speller.instant(time));
  }

  /** As in SPARQL's JSON results, without the array's brackets. Throws if that is too large for a message. */
  bindingBytes(): Buffer {
    return unlessTooLarge((this.#bindings ??= this.#speller.bindings(this.answer)));
  }

  bindings(): string {
    return this.bindingBytes().toString();
  }

  /** As a change from another answer than the one before it. */
  since(previous: Answer): Delivery {
    return new Delivery(this.answer, this.#speller, this.version, previous);
  }

  get hasChanges(): boolean {
    const { added, removed } = this.#compare();
    return added.rows.size + removed.rows.size > 0;
  }

  /** The bindings that have come and gone since the instant before, each as from `bindingBytes`. */
  changeBytes(): { readonly added: Buffer; readonly removed: Buffer } {
    const { added, removed } = this.#compare();
    const texts = (this.#changes ??= [added, removed].map((part) => this.#speller.bindings(part)));
    return { added: unlessTooLarge(texts[0]), removed: unlessTooLarge(texts[1]) };
  }

  changes(): { readonly added: string; readonly removed: string } {
    const { added, removed } = this.changeBytes();
    return { added: added.toString(), removed: removed.toString() };
  }

  #compare(): ReturnType<typeof difference> {
    return (this.#difference ??= difference(this.#previous ?? emptyAnswer(this.answer.columns), this.answer));
  }
}
