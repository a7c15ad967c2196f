// Decodes rows in each format: the bytes of a file, a pushed body, or objects.

import { isUtf8 } from 'node:buffer';
import type { Chunk, Clock, Decoder, StreamDecoder } from './chunk.js';
import { isJsonObject, parseJson } from '../languages/json.js';
import { OntideError } from '../values/errors.js';
import { ChunkBuilder } from './chunk-builder.js';
import { CsvDecoder, type CsvOptions } from './csv/decoder.js';
import { afresh, isCsv, isRdf, isRdfShape } from './definition.js';
import type { Format, InputFile, RowShape } from './definition.js';
import { insistOn } from './detect/evidence.js';
import { LookAhead, outlookOf } from './detect/look-ahead.js';
import type { Dialect } from './dialect.js';
import { JsonLayouts } from './json/layouts.js';
import { createJsonSplitter } from './json/splitter.js';
import { ObjectReader } from './json/object-reader.js';
import { LineGauge } from './line-gauge.js';
import type { Original } from './original.js';
import { RdfDecoder } from './rdf/decoder.js';
import type { Found } from './spelling.js';
import { TraceDecoder } from './trace/decoder.js';
import { Transcoder } from './transcoder.js';
import { Transcoding } from './transcoding.js';

/** How messages call what was pushed. */
const BODY = 'body';

type Input = Omit<InputFile, 'bytes'>;
type Options = Pick<CsvOptions, 'positions' | 'timesOnly' | 'isPushed'>;

function wrongFormat({ source, rdf }: RowShape, format: Format): OntideError {
  const [kind, formats] = rdf
    ? ['RDF events', 'TriG, N-Quads or JSON-LD']
    : ['rows', 'CSV, TSV, JSON, NDJSON or a trace'];
  const message = `the format ${format} is not supported for ${source.name}, which has ${kind}`;
  return new OntideError('unsupported', message, undefined, `Send ${formats}.`);
}

function gaugeOf({ limits }: RowShape, { name, format }: Input): LineGauge {
  return new LineGauge({ name, format, limits });
}

/** For UTF-8. */
function decoderInto(chunk: ChunkBuilder, shape: RowShape, input: Input, options?: Options): Decoder {
  const { name, format, lacks, found } = input;
  const { spelling } = chunk;
  spelling.adopt(found);
  if (isRdf(format) || format === 'parquet') throw wrongFormat(shape, format);
  if (isCsv(format)) return new CsvDecoder(chunk, shape, { name, format, lacks, ...options });
  if (format === 'trace') return new TraceDecoder(chunk, shape, name, options?.timesOnly);
  const reader = new ObjectReader(chunk, shape);
  const hasLayouts = spelling.point === '.' && !shape.dialect?.decimal && shape.dialect?.clock === undefined;
  const splitter = createJsonSplitter(format, name, {
    parse: ({ text }) => parseJson({ name, text, limits: shape.limits }),
    row: (value, line) => reader.read(value, line),
    brokenRow(line, problem, text) {
      chunk.rejectRow(line, problem, text);
      chunk.keepText(text, { dialect: spelling.dialect });
    },
    layouts: hasLayouts ? new JsonLayouts(chunk, shape) : undefined,
  });
  return {
    push(bytes) {
      splitter.push(bytes);
      return chunk.take();
    },
    end(bytes) {
      if (bytes) splitter.push(bytes);
      splitter.end();
      return chunk.take();
    },
    get unfinishedLine() {
      return splitter.unfinishedLine;
    },
    get mark() {
      return splitter.mark && { ...splitter.mark, found: spelling.found };
    },
    resume(mark) {
      spelling.adopt(mark.found);
      splitter.resume(mark);
    },
  };
}

/** The rows of a table need no clock. */
export function createDecoder(shape: RowShape, file: Input, clock?: Clock): Decoder {
  return new Transcoding(
    decoderInto(new ChunkBuilder(shape, file.name, clock), shape, file),
    shape.dialect?.encoding,
    gaugeOf(shape, file),
  );
}

/** For a file of a stream of any kind. One that is `followed` may grow after its end. */
export function createStreamDecoder(shape: RowShape, file: InputFile, followed: boolean, clock?: Clock): StreamDecoder {
  if (!isRdfShape(shape)) return createDecoder(shape, file, clock);
  const decoder = new RdfDecoder(shape, file.name, file.format, followed ? 'followed file' : file.bytes.kind);
  return new Transcoding(decoder, undefined, gaugeOf(shape, file));
}

/** Gives each time of a file at least once, with those of rows that are at fault in another column. */
export function createTimeDecoder(shape: RowShape, file: InputFile, followed: boolean): StreamDecoder {
  if (shape.rdf) return createStreamDecoder(afresh(shape), file, followed);
  const { source } = shape;
  const columns = source.columns.filter(({ name }) => name === source.time);
  const narrow = { ...shape, source: { ...source, columns } };
  const positions = source.columns.map(({ name }) => name);
  const decoder = decoderInto(new ChunkBuilder(narrow, file.name), narrow, file, { positions, timesOnly: true });
  return new Transcoding(decoder, shape.dialect?.encoding, gaugeOf(shape, file));
}

/** What the sender of a body says of it. It counts for more than what the project says of the stream. */
export type Stated = Pick<Dialect, 'encoding' | 'decimal' | 'dates'>;

/** Most input is plain, so it is looked through only once one of its values has called for that. */
function decodeAtHand(
  shape: RowShape,
  clock: Clock,
  decode: (chunk: ChunkBuilder) => Chunk,
  look: () => LookAhead,
  stated?: Found,
): Chunk {
  const builder = (found?: Found): ChunkBuilder => {
    const chunk = new ChunkBuilder(shape, undefined, clock);
    for (const each of [found, stated]) chunk.spelling.adopt(each);
    return chunk;
  };
  const first = builder();
  const chunk = decode(first);
  if (!first.spelling.wantsEvidence) return chunk;
  const { found, doubts } = look().evidence.verdict;
  insistOn(doubts.filter(({ key }) => !stated?.[key]));
  return decode(builder(found));
}

function lookingAt(shape: RowShape, objects: readonly unknown[]): LookAhead {
  const ahead = new LookAhead(BODY, undefined, outlookOf(shape), Infinity);
  objects.forEach((object, i) => ahead.seeObject(object, i + 1));
  return ahead;
}

/**
 * A whole body. Throws an OntideError if a CSV header or a JSON document is at fault, or if a value could mean two things.
 * Where a JSON array stands on one line, its rows are numbered by their place in it.
 */
export function decodeBody(
  stream: RowShape,
  format: Format,
  written: Buffer,
  clock: Clock,
  { encoding, ...stated }: Stated = {},
): Chunk | Promise<Chunk> {
  const { dialect = {} } = stream;
  const [decimal, dates] = [stated.decimal ? undefined : dialect.decimal, stated.dates ? undefined : dialect.dates];
  const shape = { ...stream, dialect: { ...dialect, decimal, dates } };
  // Most programs send UTF-8 whatever the stream's files are in.
  const transcoder = new Transcoder(encoding ?? (dialect.encoding === 'utf-8' ? 'utf-8' : undefined));
  const body = gaugeOf(shape, { name: BODY, format }).pass(transcoder.end(written));
  if (isRdfShape(shape)) {
    if (isCsv(format) || format === 'trace') throw wrongFormat(shape, format);
    return import('./rdf/pushed.js').then(({ decodeRdfBody }) => decodeRdfBody(shape, BODY, format, body));
  }
  const note = transcoder.encoding === dialect.encoding ? undefined : transcoder.note;
  const text = format === 'json' && isUtf8(body) ? body.toString().trimEnd() : '';
  const isList = /^\uFEFF?\[/.test(text) && !/[\r\n]/.test(text);
  const objects = isList ? (parseJson({ name: BODY, text, limits: shape.limits }) as unknown[]) : undefined;
  const decode = (chunk: ChunkBuilder): Chunk => {
    if (note) chunk.spelling.notes.add(note);
    if (objects) return readObjects(chunk, shape, objects);
    return decoderInto(chunk, shape, { name: BODY, format }, { isPushed: true }).end(body);
  };
  const look = (): LookAhead => {
    if (objects) return lookingAt(shape, objects);
    const ahead = new LookAhead(BODY, format, { ...outlookOf(shape), isPushed: true }, Infinity);
    ahead.push(body);
    ahead.end();
    return ahead;
  };
  return decodeAtHand(shape, clock, decode, look, stated);
}

/** The objects that are pushed to a stream of any kind. */
export function decodePushed(shape: RowShape, objects: readonly unknown[], clock: Clock): Chunk | Promise<Chunk> {
  if (!isRdfShape(shape)) return decodeObjects(shape, objects, clock);
  return import('./rdf/pushed.js').then(({ decodeRdfObjects }) => decodeRdfObjects(shape, BODY, objects));
}

function readObjects(chunk: ChunkBuilder, shape: RowShape, objects: readonly unknown[]): Chunk {
  const reader = new ObjectReader(chunk, shape);
  for (let i = 0; i < objects.length; i++) reader.read(objects[i], i + 1);
  return chunk.take();
}

/** Objects from `parseJson` or from a library call, where a Date or a bigint may be a value too. */
export function decodeObjects(shape: RowShape, objects: readonly unknown[], clock: Clock): Chunk {
  const decode = (chunk: ChunkBuilder): Chunk => readObjects(chunk, shape, objects);
  return decodeAtHand(shape, clock, decode, () => lookingAt(shape, objects));
}

export function looksLikeObjects(text: string): boolean {
  return /^\s*(\[\s*)?\{/.test(text);
}

/** The text of a rejected row, which may have been mended. A JSON object will do for a row of any format. */
export function decodeOriginal(stream: RowShape, original: Original, clock: Clock): Chunk | Promise<Chunk> {
  const { text, header, isTrace = stream.isTrace, around } = original;
  const written = { ...stream.dialect, ...original.dialect, skip: undefined, encoding: undefined };
  const shape = { ...stream, header: true, dialect: original.dialect === null ? undefined : written };
  const isJson = header === undefined ? looksLikeObjects(text) : /^\s*\{\s*"[^]*\}\s*$/.test(text);
  if (shape.rdf) return decodeBody(shape, isJson ? 'jsonld' : 'trig', Buffer.from(text), clock);
  if (!isJson && header !== undefined) {
    return decodeBody(shape, written.separator === '\t' ? 'tsv' : 'csv', Buffer.from(`${header}\n${text}`), clock);
  }
  if (!isJson && isTrace) return decodeBody(shape, 'trace', Buffer.from(text), clock);
  const value = parseJson({ name: BODY, text, limits: shape.limits });
  const objects: unknown[] = isJson && Array.isArray(value) ? value : [value];
  const filled = objects.map((object) => (isJsonObject(object) ? { ...around, ...object } : object));
  return decodeObjects(shape, filled, clock);
}
