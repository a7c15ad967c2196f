// One CSV file that a job has committed, read block by block.

import { open } from 'node:fs/promises';
import { OntideError } from '../../values/errors.js';
import type { Origin, SinkRecord } from './assembler.js';
import { faultAt, markOf, rowOf } from './assembler.js';
import type { Stretch } from './gather.js';
import { CSV_NULL } from './sink.js';

const LONGEST_RECORD = 1 << 28;
const PEEK_BYTES = 32;
const [QUOTE, COMMA, LINE_FEED] = ['"', ',', '\n'].map((character) => character.charCodeAt(0));
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export type Kind = 'rows' | 'marks';

export function failed(doing: string, path: string): (error: unknown) => never {
  return (error) => {
    const hint = 'Ontide and the cluster must see this folder under the same path.';
    throw new OntideError('io', `cannot ${doing} ${path}: ${(error as Error).message}`, undefined, hint);
  };
}

async function bytesAt(path: string, offset: number, most: number): Promise<{ bytes: Buffer; isLast: boolean }> {
  const file = await open(path);
  try {
    const left = Math.max(0, (await file.stat()).size - offset);
    const buffer = Buffer.allocUnsafe(Math.min(left, most));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
    return { bytes: buffer.subarray(0, bytesRead), isLast: bytesRead >= left };
  } finally {
    await file.close();
  }
}

/** The length of the whole records at the start. */
function wholeLength(bytes: Buffer): number {
  let length = 0;
  for (let at = 0, isQuoted = false; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) isQuoted = !isQuoted;
    else if (bytes[at] === LINE_FEED && !isQuoted) length = at + 1;
  }
  return length;
}

function linesIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The sources' CSV reader will not do, since here a cell's quotes tell it from a null, and no fault may be passed over. */
function parse(text: string, kind: Kind, origin: Origin, firstLine: number): { records: SinkRecord[]; line: number } {
  const records: SinkRecord[] = [];
  let line = firstLine;
  for (let at = 0; at < text.length; line++) {
    const place = { origin, at: line };
    const fields: (string | null)[] = [];
    for (let code = COMMA; code === COMMA; at++) {
      const start = at;
      if (text.charCodeAt(at) === QUOTE) {
        do at = text.indexOf('"', at + 1) + 1;
        while (text.charCodeAt(at) === QUOTE);
        const cell = text.slice(start + 1, at - 1).replaceAll('""', '"');
        line += linesIn(cell);
        fields.push(cell);
        code = text.charCodeAt(at);
      } else {
        while ((code = text.charCodeAt(at)) !== COMMA && code !== LINE_FEED && code !== QUOTE) at++;
        const cell = text.slice(start, at);
        fields.push(cell === CSV_NULL ? null : cell);
      }
      if (code !== COMMA && code !== LINE_FEED) throw faultAt(place, 'a record of the answers has a stray quote');
    }
    records.push(kind === 'marks' ? markOf(fields, origin, place.at) : rowOf(fields.shift(), fields, origin, place.at));
  }
  return { records, line };
}

function decode(bytes: Buffer, origin: Origin, line: number): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const shown = bytes.toString();
    throw faultAt({ origin, at: line + linesIn(shown.slice(0, shown.indexOf('\uFFFD'))) }, 'the answers are not UTF-8');
  }
}

export function stretchOf(kind: Kind, origin: Origin, blockBytes: number, offset = 0, line = 1): Stretch {
  return async () => {
    for (let most = blockBytes; ; most *= 2) {
      const { bytes, isLast } = await bytesAt(origin.name, offset, most).catch(failed('read', origin.name));
      const length = wholeLength(bytes);
      if (length === 0 && bytes.length > 0) {
        if (isLast || most >= LONGEST_RECORD) throw faultAt({ origin, at: line }, 'a record of the answers has no end');
        continue;
      }
      const { records, line: next } = parse(decode(bytes.subarray(0, length), origin, line), kind, origin, line);
      const isAll = isLast && length === bytes.length;
      return { records, rest: isAll ? undefined : stretchOf(kind, origin, blockBytes, offset + length, next) };
    }
  };
}

/** NaN if it has none. */
export async function firstInstantIn(path: string): Promise<number> {
  const { bytes } = await bytesAt(path, 0, PEEK_BYTES).catch(failed('read', path));
  return parseInt(bytes.toString());
}
