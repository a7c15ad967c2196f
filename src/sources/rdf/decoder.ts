// Decodes the bytes of an RDF stream into rows, one for each event.

import { OntideError } from '../../values/errors.js';
import type { Chunk, Mark, Resumable, StreamDecoder } from '../chunk.js';
import type { Format, RdfShape } from '../definition.js';
import { LF } from '../pending-bytes.js';
import { EventGatherer } from './event-gatherer.js';
import { EventRows } from './event-rows.js';
import { JsonLdEvents } from './json-ld-events.js';
import { TurtleEvents } from './turtle-events.js';

/**
 * Hands the quads of one syntax to a gatherer, and throws an OntideError at the first fault. It may have
 * a mark only between statements.
 */
export interface QuadReader extends Resumable {
  push(bytes: Buffer): void | Promise<void>;
  /** Unless it is `forGood`, more lines may follow. */
  end(forGood: boolean): void;
  readonly unfinishedLine: number | undefined;
}

/** A body is pushed and a file is read to its end. Events from a pipe or a followed file are wanted at once. */
export type Reading = 'body' | 'file' | 'pipe' | 'followed file';

interface RdfState {
  readonly reader: unknown;
  readonly events: string;
}

export class RdfDecoder implements StreamDecoder {
  readonly #reading: Reading;
  readonly #rows: EventRows;
  readonly #events: EventGatherer;
  readonly #reader: QuadReader;
  #mark: Mark<RdfState> | undefined;

  /** JSON of any kind is read as JSON-LD. */
  constructor(shape: RdfShape, name: string, format: Format, reading: Reading) {
    const live = reading === 'pipe' || reading === 'followed file';
    this.#reading = reading;
    this.#rows = new EventRows(shape, reading === 'body' ? undefined : name);
    this.#events = new EventGatherer(this.#rows, shape.rdf.timeProperty, live);
    this.#reader =
      format === 'trig' || format === 'nquads'
        ? new TurtleEvents(name, format, this.#events, shape.limits)
        : new JsonLdEvents(name, this.#events, this.#rows, shape.limits);
  }

  get unfinishedLine(): number | undefined {
    return this.#events.waitingLine ?? this.#reader.unfinishedLine;
  }

  get mark(): Mark<RdfState> | undefined {
    return this.#mark;
  }

  resume(mark: Mark<RdfState>): void {
    this.#reader.resume({ ...mark, state: mark.state.reader });
    this.#events.restore(mark.state.events);
    this.#mark = { ...mark, held: 0 };
  }

  push(bytes: Buffer): Promise<Chunk> {
    return this.#chunkAfter(async () => {
      if (this.#reading !== 'followed file') return this.#reader.push(bytes);
      // Blocks may all end within statements, so it goes a line at a time until one has ended.
      for (let from = 0, to; from < bytes.length; from = to) {
        to = this.#reader.mark ? bytes.length : bytes.indexOf(LF, from) + 1 || bytes.length;
        await this.#reader.push(bytes.subarray(from, to));
        this.#moveMark(to - from);
      }
    });
  }

  end(bytes?: Buffer): Promise<Chunk> {
    return this.#chunkAfter(async () => {
      if (bytes) await this.#reader.push(bytes);
      this.#reader.end(this.#reading !== 'followed file');
      this.#events.end();
      if (this.#reading === 'followed file') this.#moveMark(bytes?.length ?? 0);
    });
  }

  #moveMark(pushed: number): void {
    const mark = this.#events.canSave ? this.#reader.mark : undefined;
    if (mark) this.#mark = { ...mark, state: { reader: mark.state, events: this.#events.save() } };
    else if (this.#mark) this.#mark = { ...this.#mark, held: this.#mark.held + pushed };
  }

  async #chunkAfter(read: () => void | Promise<void>): Promise<Chunk> {
    try {
      await read();
      return this.#rows.take();
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.#events.release();
      return this.#rows.take(error);
    }
  }
}
