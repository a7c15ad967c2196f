// Decodes rows in each format: the bytes of a file, a pushed body, or objects.

import { isUtf8 } from 'node:buffer';
import type { Chunk, Clock, Decoder, StreamDecoder } from './chunk.js';
import { parseJson } from '../languages/json.js';
import { OntideError } from '../values/errors.js';
import { ChunkBuilder } from './chunk-builder.js';
import { CsvDecoder, type CsvOptions } from './csv/decoder.js';
import { afresh, isCsv, isRdf, isRdfShape } from './definition.js';
import type { Format, InputFile, RowShape } from './definition.js';
import { hasOwnSpelling } from './dialect.js';
import { JsonLayouts } from './json/layouts.js';
import { createJsonSplitter } from './json/splitter.js';
import { ObjectReader } from './json/object-reader.js';
import { RdfDecoder } from './rdf/decoder.js';
import { TraceDecoder } from './trace/decoder.js';

/** How messages call what was pushed. */
const BODY = 'body';

type Input = Omit<InputFile, 'bytes'>;
type Narrowing = Pick<CsvOptions, 'positions' | 'timesOnly'>;

function wrongFormat({ source, rdf }: RowShape, format: Format): OntideError {
  const [kind, formats] = rdf
    ? ['RDF events', 'TriG, N-Quads or JSON-LD']
    : ['rows', 'CSV, TSV, JSON, NDJSON or a trace'];
  const message = `the format ${format} is not supported for ${source.name}, which has ${kind}`;
  return new OntideError('unsupported', message, undefined, `Send ${formats}.`);
}

function decoderInto(chunk: ChunkBuilder, shape: RowShape, input: Input, narrowing?: Narrowing): Decoder {
  const { name, format, lacks } = input;
  if (isRdf(format) || format === 'parquet') throw wrongFormat(shape, format);
  if (isCsv(format)) return new CsvDecoder(chunk, shape, { name, format, lacks, ...narrowing });
  if (format === 'trace') return new TraceDecoder(chunk, shape, name, narrowing?.timesOnly);
  const reader = new ObjectReader(chunk, shape);
  const splitter = createJsonSplitter(format, name, {
    parse: parseJson,
    row: (value, line) => reader.read(value, line),
    brokenRow(line, problem, text) {
      chunk.rejectRow(line, problem, text);
      chunk.keepText(text, { dialect: shape.dialect });
    },
    layouts: hasOwnSpelling(shape.dialect) ? undefined : new JsonLayouts(chunk, shape),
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
      return splitter.mark;
    },
    resume: (mark) => splitter.resume(mark),
  };
}

/** The rows of a table need no clock. */
export function createDecoder(shape: RowShape, file: Input, clock?: Clock): Decoder {
  return decoderInto(new ChunkBuilder(shape, file.name, clock), shape, file);
}

/** For a file of a stream of any kind. One that is `followed` may grow after its end. */
export function createStreamDecoder(shape: RowShape, file: InputFile, followed: boolean, clock?: Clock): StreamDecoder {
  if (!isRdfShape(shape)) return createDecoder(shape, file, clock);
  return new RdfDecoder(shape, file.name, file.format, followed ? 'followed file' : file.bytes.kind);
}

/** Gives each time of a file at least once, with those of rows that are at fault in another column. */
export function createTimeDecoder(shape: RowShape, file: InputFile, followed: boolean): StreamDecoder {
  if (shape.rdf) return createStreamDecoder(afresh(shape), file, followed);
  const { source } = shape;
  const columns = source.columns.filter(({ name }) => name === source.time);
  const narrow = { ...shape, source: { ...source, columns } };
  const positions = source.columns.map(({ name }) => name);
  return decoderInto(new ChunkBuilder(narrow, file.name), narrow, file, { positions, timesOnly: true });
}

/**
 * A whole body. Throws an OntideError if a CSV header or a JSON document is at fault. Where a JSON array stands on one
 * line, its rows are numbered by their place in it.
 */
export function decodeBody(shape: RowShape, format: Format, body: Buffer, clock: Clock): Chunk | Promise<Chunk> {
  if (isRdfShape(shape)) {
    if (isCsv(format) || format === 'trace') throw wrongFormat(shape, format);
    return import('./rdf/pushed.js').then(({ decodeRdfBody }) => decodeRdfBody(shape, BODY, format, body));
  }
  if (format === 'json' && isUtf8(body)) {
    const text = body.toString().trimEnd();
    if (text.startsWith('[') && !text.includes('\n')) {
      return decodeObjects(shape, parseJson({ name: BODY, text }) as unknown[], clock);
    }
  }
  // Most programs send UTF-8 whatever the stream's files are in, and other text is hardly ever valid as that.
  const isPlain = shape.dialect?.encoding !== undefined && isUtf8(body) && !body.includes(0);
  const written = isPlain ? { ...shape, dialect: { ...shape.dialect, encoding: undefined } } : shape;
  const decoder = decoderInto(new ChunkBuilder(shape, undefined, clock), written, { name: BODY, format });
  return decoder.end(body);
}

/** The objects that are pushed to a stream of any kind. */
export function decodePushed(shape: RowShape, objects: readonly unknown[], clock: Clock): Chunk | Promise<Chunk> {
  if (!isRdfShape(shape)) return decodeObjects(shape, objects, clock);
  return import('./rdf/pushed.js').then(({ decodeRdfObjects }) => decodeRdfObjects(shape, BODY, objects));
}

/** Objects from `parseJson` or from a library call, where a Date or a bigint may be a value too. */
export function decodeObjects(shape: RowShape, objects: readonly unknown[], clock: Clock): Chunk {
  const chunk = new ChunkBuilder(shape, undefined, clock);
  const reader = new ObjectReader(chunk, shape);
  for (let i = 0; i < objects.length; i++) reader.read(objects[i], i + 1);
  return chunk.take();
}
