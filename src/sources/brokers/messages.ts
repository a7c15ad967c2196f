// Makes one chunk of a batch of messages. A message that is at fault costs only itself, and is told by its topic.

import { isJsonObject } from '../../languages/json.js';
import { concatTimed } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { limitOf, tooLarge } from '../../values/limits.js';
import type { Chunk, Clock, RejectedRow } from '../chunk.js';
import { ChunkBuilder } from '../chunk-builder.js';
import { decodeBody, looksLikeObjects } from '../decode.js';
import { isCsv } from '../definition.js';
import type { Format, RowShape } from '../definition.js';
import { ObjectReader } from '../json/object-reader.js';
import { readPayload } from './payloads.js';
import type { PayloadShape } from './payloads.js';
import type { TopicPattern } from './topics.js';

export interface Message {
  readonly topic: string;
  readonly payload: Buffer;
  /** Stands for its line in reports. */
  readonly number: number;
  /** How reports call its topic, if not by its name. */
  readonly label?: string;
  /** When the broker had it, in milliseconds. */
  readonly time?: number;
  readonly key?: Buffer | null;
}

export interface MessageLayout {
  /** None where topics have no segments. */
  readonly patterns: readonly TopicPattern[];
  /** The columns that are filled from around the payload. */
  readonly metadata: { readonly topic?: string; readonly time?: string; readonly key?: string };
  readonly format?: Format;
  readonly header?: boolean;
}

/** Topics of which it remembers the columns. */
const MOST_TOPICS = 10_000;
/** A column of this name has the topic, unless the payload has a value for it. */
const TOPIC = 'topic';

export class MessageDecoder {
  readonly #shape: RowShape;
  readonly #layout: MessageLayout;
  readonly #name: string;
  readonly #clock: Clock;
  readonly #builder: ChunkBuilder;
  readonly #reader: ObjectReader;
  /** For each pattern. */
  readonly #payloads: readonly PayloadShape[];
  readonly #topics = new Map<string, { columns: object; shape: PayloadShape } | undefined>();

  constructor(shape: RowShape, layout: MessageLayout, name: string, clock: Clock) {
    const { patterns, metadata, format, header } = layout;
    this.#shape = shape;
    this.#layout = layout;
    this.#name = name;
    this.#clock = clock;
    this.#builder = new ChunkBuilder(shape, name, clock);
    this.#builder.spelling.learns = false;
    this.#reader = new ObjectReader(this.#builder, shape);
    this.#payloads = (patterns.length > 0 ? patterns : [{ columns: [] }]).map((pattern) => {
      const given = [...pattern.columns, ...Object.values(metadata), ...(format && isCsv(format) ? [] : [TOPIC])];
      const columns = shape.source.columns.map((column) => column.name).filter((column) => !given.includes(column));
      return { format, header, columns, nulls: shape.nulls, dialect: shape.dialect, limits: shape.limits };
    });
  }

  /** Those whose topics match no pattern are left out. */
  decode(messages: readonly Message[]): Chunk | Promise<Chunk> {
    const wanted = messages.filter(({ topic }) => this.#about(topic));
    if (this.#shape.onMessage) for (const message of wanted) this.#shape.onMessage(message);
    return this.#shape.rdf || this.#layout.format === 'trace' ? this.#decodeBodies(wanted) : this.#decodeRows(wanted);
  }

  /** One chunk of any number that it has given. */
  join(chunks: readonly Chunk[]): Chunk {
    const batches = chunks.map(({ rows }) => rows);
    return {
      rows: concatTimed(batches, this.#shape.source.columns.length),
      file: this.#name,
      lines: Float64Array.from(chunks.flatMap(({ lines }) => [...lines])),
      rejected: chunks.flatMap(({ rejected }) => rejected),
      isTrace: this.#layout.format === 'trace',
    };
  }

  #isTooLarge(payload: Buffer): boolean {
    return payload.length > limitOf(this.#shape, 'message');
  }

  get #refusal(): string {
    return tooLarge(this.#shape, 'message', 'the message').message;
  }

  #about(topic: string): { columns: object; shape: PayloadShape } | undefined {
    if (this.#topics.has(topic)) return this.#topics.get(topic);
    const { patterns, metadata } = this.#layout;
    const index = patterns.length > 0 ? patterns.findIndex((pattern) => pattern.match(topic)) : 0;
    const pattern = patterns.at(index);
    const entries = pattern?.match(topic)?.map((value, i) => [pattern.columns[i], value] as const) ?? [];
    if (metadata.topic !== undefined) entries.push([metadata.topic, topic]);
    const about = index < 0 ? undefined : { columns: Object.fromEntries(entries), shape: this.#payloads[index] };
    if (this.#topics.size === MOST_TOPICS) this.#topics.clear();
    this.#topics.set(topic, about);
    return about;
  }

  /** Rows are first numbered by the place of their message in the batch. */
  #decodeRows(messages: readonly Message[]): Chunk {
    const { time: timeColumn, key: keyColumn } = this.#layout.metadata;
    const hasTopic = this.#shape.source.columns.some(({ name }) => name === TOPIC);
    const separatedBy = (separator: string): void => this.#builder.spelling.follow({ separator });
    for (const [place, { topic, payload, time, key }] of messages.entries()) {
      const about = this.#about(topic);
      if (!about) continue;
      if (this.#isTooLarge(payload)) {
        this.#builder.rejectRow(place, `cannot be read: ${this.#refusal}`);
        this.#builder.keepText(undefined);
        continue;
      }
      const fill = (object: object): object => {
        const filled = Object.assign(object, about.columns) as Record<string, unknown>;
        if (hasTopic) filled[TOPIC] ??= topic;
        if (timeColumn !== undefined) filled[timeColumn] = time === undefined ? null : new Date(time);
        if (keyColumn !== undefined) filled[keyColumn] = key?.toString();
        return filled;
      };
      const row = (object: unknown): void => this.#reader.read(isJsonObject(object) ? fill(object) : object, place);
      const brokenRow = (problem: string, text?: string): void => {
        this.#builder.rejectRow(place, problem, text);
        this.#builder.keepText(text ?? payload.toString(), { around: fill({}) });
      };
      separatedBy(',');
      try {
        readPayload(payload, about.shape, { separatedBy, row, brokenRow });
      } catch (error) {
        if (!(error instanceof OntideError)) throw error;
        brokenRow(`cannot be read: ${error.message}`);
      }
    }
    const chunk = this.#builder.take();
    return {
      ...chunk,
      lines: chunk.lines.map((place) => messages[place].number),
      rejected: chunk.rejected.map((row) => blame(messages[row.line], row)),
    };
  }

  /** Each message is read as a pushed body is. */
  async #decodeBodies(messages: readonly Message[]): Promise<Chunk> {
    const chunks: Chunk[] = [];
    const rejected: RejectedRow[] = [];
    for (const message of messages) {
      const { payload, number } = message;
      if (this.#isTooLarge(payload)) {
        rejected.push(blame(message, { message: this.#refusal }));
        continue;
      }
      const format = this.#layout.format ?? (looksLikeObjects(payload.toString('utf8', 0, 64)) ? 'jsonld' : 'trig');
      try {
        const chunk = await decodeBody(this.#shape, format, payload, this.#clock);
        chunks.push({ ...chunk, lines: new Float64Array(chunk.rows.size).fill(number) });
        for (const row of chunk.rejected) rejected.push(blame(message, row));
      } catch (error) {
        if (!(error instanceof OntideError)) throw error;
        const kept = this.#shape.keepsText && { original: { text: payload.toString() } };
        rejected.push(blame(message, { message: error.message, ...kept }));
      }
    }
    return { ...this.join(chunks), rejected };
  }
}

function blame({ topic, label, number }: Message, row: Omit<RejectedRow, 'line'>): RejectedRow {
  return { ...row, position: undefined, file: label ?? topic, line: number };
}
