// The text of what is pushed. A server sees only a part at a time, so what the whole must tell is found out here.

import { insistOn } from '../../sources/detect/evidence.js';
import { lookAhead } from '../../sources/detect/look-ahead.js';
import type { Format } from '../../sources/definition.js';
import { readInput } from '../../sources/files/bytes.js';
import type { Notes } from '../../sources/notes.js';
import type { Found } from '../../sources/spelling.js';
import { Transcoder } from '../../sources/transcoder.js';
import type { ValueType } from '../../values/value.js';
import type { Input } from '../input.js';
import type { Reading } from './formats.js';

/** For the first row of a pipe, once its first bytes have come. */
const PATIENCE_MS = 100;

/** Its first bytes, in UTF-8. Undefined if it has none. */
export async function startOf(input: Input, { encoding }: Reading, signal: AbortSignal): Promise<Buffer | undefined> {
  const blocks = input.bytes.kind === 'pipe' ? input.bytes.peek(signal) : readInput(input);
  for await (const bytes of blocks) return Buffer.from(transcoderFor(encoding).end(bytes));
  return undefined;
}

/** As for any body, what the stream's files are in says little. */
function transcoderFor(encoding: Reading['encoding']): Transcoder {
  return new Transcoder(encoding === 'utf-8' ? encoding : undefined);
}

export async function* inUtf8(
  input: Input,
  reading: Reading,
  notes: Notes,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const transcoder = transcoderFor(reading.encoding);
  for await (const bytes of readInput(input, signal)) yield transcoder.push(bytes);
  yield transcoder.end();
  if (transcoder.note && transcoder.encoding !== reading.encoding) notes.add(transcoder.note);
}

/** Throws if a value could mean two things. */
export async function spellingOf(input: Input, format: Format, reading: Reading, notes: Notes): Promise<Found> {
  const { header, columns, separator, skip, decimal, dates, timeProperty } = reading;
  if (timeProperty !== undefined) return {};
  const types = new Map(columns.map(({ name, type }) => [name, type as ValueType]));
  const outlook = {
    types,
    infers: false,
    isPushed: true,
    header,
    columns: [...types.keys()],
    dialect: { separator, skip, decimal, dates },
  };
  const { found, doubts } = await lookAhead({ ...input, format }, outlook, PATIENCE_MS);
  insistOn(doubts);
  if (found.decimal === ',') notes.add({ kind: 'decimal', what: 'decimal commas' });
  if (found.dates) notes.add({ kind: 'dates', what: `dates in the order ${found.dates}` });
  return found;
}
