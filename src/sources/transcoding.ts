// Puts a transcoder in front of a decoder of UTF-8, and counts that one's marks in the bytes as they were written.

import type { Chunk, Mark, Resumable } from './chunk.js';
import type { Encoding } from './dialect.js';
import type { LineGauge } from './line-gauge.js';
import { Transcoder } from './transcoder.js';

interface Inner<Result> extends Resumable {
  push(bytes: Buffer): Result;
  end(bytes?: Buffer): Result;
  readonly unfinishedLine: number | undefined;
}

/** A place that is known on both sides, as the numbers of bytes before it. */
interface Seam {
  readonly written: number;
  readonly given: number;
}

const MOST_SEAMS = 1000;

export class Transcoding<Result extends Chunk | Promise<Chunk>> implements Inner<Result> {
  readonly #inner: Inner<Result>;
  readonly #transcoder: Transcoder;
  readonly #gauge: LineGauge;
  /** Up to the first, the bytes were given as they were written. */
  #seams: Seam[] = [{ written: 0, given: 0 }];
  #pushed = 0;
  #given = 0;
  /** After a resume, the given bytes up to here lie before the mark. */
  #from = 0;
  #isNoted = false;

  constructor(inner: Inner<Result>, declared: Encoding | undefined, gauge: LineGauge) {
    this.#gauge = gauge;
    this.#inner = inner;
    this.#transcoder = new Transcoder(declared);
  }

  get unfinishedLine(): number | undefined {
    return this.#inner.unfinishedLine;
  }

  get mark(): Mark | undefined {
    const { mark } = this.#inner;
    const { encoding, isAtStart } = this.#transcoder;
    if (!mark) return undefined;
    const place = this.#placeOf(mark);
    const { written, given } = this.#seams.findLast((seam) => seam.given <= place) ?? this.#seams[0];
    const held = this.#pushed - written + Math.max(0, given - place);
    return { ...mark, held, text: isAtStart ? undefined : { encoding, drop: Math.max(0, place - given) } };
  }

  resume(mark: Mark): void {
    this.#inner.resume(mark);
    this.#transcoder.isAtStart = mark.text === undefined;
    this.#transcoder.encoding = mark.text?.encoding;
    this.#from = mark.text?.drop ?? 0;
  }

  push(bytes: Buffer): Result {
    return this.#noted(this.#inner.push(this.#count(bytes.length, this.#transcoder.push(bytes))));
  }

  end(bytes?: Buffer): Result {
    return this.#noted(this.#inner.end(this.#count(bytes?.length ?? 0, this.#transcoder.end(bytes))));
  }

  readonly #lineNow = (): number | undefined => this.#inner.unfinishedLine ?? this.#inner.mark?.line;

  #placeOf({ held }: Mark): number {
    return Math.max(this.#given, this.#from) - held;
  }

  #count(pushed: number, bytes: Buffer): Buffer {
    const drop = this.#from - this.#given;
    this.#pushed += pushed;
    this.#given += bytes.length;
    const seam = { written: this.#pushed - this.#transcoder.held, given: this.#given };
    if (!this.#transcoder.changesBytes) this.#seams[0] = seam;
    // With fewer seams a mark only lies further back.
    else if (this.#seams.push(seam) > MOST_SEAMS) this.#seams = this.#seams.filter((_, i) => i % 2 === 0);
    return this.#gauge.pass(drop > 0 ? bytes.subarray(drop) : bytes, this.#lineNow);
  }

  #noted(result: Result): Result {
    const note = this.#isNoted ? undefined : this.#transcoder.note;
    if (!note) return result;
    const add = (chunk: Chunk): Chunk => {
      if (chunk.rows.size + chunk.rejected.length === 0) return chunk;
      this.#isNoted = true;
      return { ...chunk, notes: [note, ...(chunk.notes ?? [])] };
    };
    const given: Chunk | Promise<Chunk> = result;
    return (given instanceof Promise ? given.then(add) : add(given)) as Result;
  }
}
