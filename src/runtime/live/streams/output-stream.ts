// A registered query's output, as a stream of a live service. Its evaluation gives answers at any moment; they wait
// here for their turn to go through the row log to the queries downstream.
//
// To make rows of an answer can cost as much as the answer did, and most outputs are never read. So until one is, large
// answers wait as they are, and those that the log would have let go by then never become rows. Where
// the answers are stored, nothing waits until then: the log reads them from there.

import type { FreshAnswer } from '../../../engine/answer.js';
import type { Source } from '../../../plan/catalog.js';
import type { Store } from '../../../store/store.js';
import { concatTimed, type TimedBatch } from '../../../values/batch.js';
import { formatTime, type Tick } from '../../../values/time.js';
import { noRows } from '../../intake/intake.js';
import type { OutputIntake } from '../../output-rows.js';
import type { StreamStatus } from './live-stream.js';

/** Many small answers take more memory than their rows do. */
const MOST_WAITING_ANSWERS = 1000;

/** Answers with fewer rows than this on average are joined into one batch. */
const BATCH_ROWS = 512;

export type TimedAnswer = FreshAnswer & { readonly time: number };

export interface StoredOutput {
  readonly source: Pick<Store, 'rows'>;
  /** As it was, if the stream goes on from stored answers. */
  readonly wholeFrom?: number;
}

interface Start {
  readonly watermark: number;
  readonly wholeFrom: number;
  /** How many rows the log would keep of a stream that nothing reads. */
  readonly newestRows: number;
  readonly stored?: StoredOutput;
  /** If the project declares the output. */
  readonly intake?: OutputIntake;
}

interface Waiting {
  readonly time: number;
  readonly size: number;
  readonly events: () => TimedBatch;
}

export class OutputStream {
  readonly source: Source;
  /** As the row log and the queries downstream have it. */
  watermark: number;
  /** The time from which it has all the rows of a query that had run from its streams' first event. */
  wholeFrom: number;
  /** Set once a query is to read it. */
  isWanted = false;
  readonly stored: StoredOutput | undefined;
  /** Asks for a turn in which to `release`. */
  readonly #onDue: () => void;
  readonly #newestRows: number;
  readonly #intake: OutputIntake | undefined;
  #waiting: Waiting[] = [];
  #waitingRows = 0;
  #promised: number;
  #isDue = false;
  /** The rows that no longer wait. */
  #goneRows = 0;

  constructor(source: Source, { watermark, wholeFrom, newestRows, stored, intake }: Start, onDue: () => void) {
    this.source = source;
    this.watermark = this.#promised = watermark;
    this.wholeFrom = stored?.wholeFrom ?? wholeFrom;
    this.stored = stored;
    this.#intake = intake;
    this.#newestRows = newestRows;
    this.#onDue = onDue;
  }

  get name(): string {
    return this.source.name;
  }

  /** It has been given every row before this time, though some may still wait. */
  get promised(): number {
    return this.#promised;
  }

  /** Answers behind the watermark are left out: only a replacement gives them, for a time that its forerunner covered. */
  take(answers: readonly TimedAnswer[], watermark: number): void {
    if (answers.length === 0 && watermark <= this.#promised) return;
    const isLeftInStore = this.stored !== undefined && !this.isWanted;
    for (const answer of answers) {
      if (answer.time < this.#promised) continue;
      const waiting = this.#admit(answer);
      if (isLeftInStore) {
        this.#goneRows += (this.source.rdf ? waiting.events() : waiting).size;
      } else if (waiting.size > 0) {
        this.#waiting.push(waiting);
        this.#waitingRows += waiting.size;
      }
    }
    this.#promised = Math.max(this.#promised, watermark);
    if (this.#isDue || isLeftInStore) return;
    // How many events a CONSTRUCT gives is not known until they are made.
    this.#isDue = this.isWanted || this.source.rdf === true || this.#waiting.length > MOST_WAITING_ANSWERS;
    if (this.#isDue) this.#onDue();
    else this.#dropOldest();
  }

  /** Gives the rows that wait, and moves the watermark to where they bring it. */
  release(): TimedBatch[] {
    const batches = this.#waiting.map(({ events }) => events());
    const size = batches.reduce((sum, batch) => sum + batch.size, 0);
    this.#waiting = [];
    this.#waitingRows = 0;
    this.#isDue = false;
    this.#goneRows += size;
    this.watermark = this.#promised;
    return size < batches.length * BATCH_ROWS ? [concatTimed(batches, batches[0].vectors.length)] : batches;
  }

  status(tick: Tick): StreamStatus {
    const size = this.#goneRows + this.#waitingRows;
    const watermark = Number.isFinite(this.#promised) ? formatTime(this.#promised, tick) : null;
    const counts = this.#intake?.counts ?? { ...noRows(), read: size, accepted: size };
    return { name: this.name, source: 'query', query: this.name, ...counts, watermark, idle: false, ready: true };
  }

  /** A declared output is judged at once, so that its bad rows are reported whether or not it is read. */
  #admit(answer: TimedAnswer): Waiting {
    const { time } = answer;
    const rows = this.#intake?.admit(answer, time);
    return rows
      ? { time, size: rows.size, events: () => rows }
      : { time, size: answer.rows.size, events: answer.events };
  }

  #dropOldest(): void {
    let dropped = 0;
    for (const { time, size } of this.#waiting) {
      if (this.#waitingRows - size < this.#newestRows) break;
      this.wholeFrom = Math.max(this.wholeFrom, time + 1);
      this.#waitingRows -= size;
      this.#goneRows += size;
      dropped++;
    }
    this.#waiting.splice(0, dropped);
  }
}
