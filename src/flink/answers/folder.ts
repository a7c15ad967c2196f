// The files that a job has committed. Until a checkpoint commits a file, its name begins with a dot.

import { mkdir, open, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { OntideError } from '../../values/errors.js';
import type { Origin, SinkRecord } from './assembler.js';
import { faultAt, markOf, rowOf } from './assembler.js';
import type { Found, Look, Stretch } from './gather.js';
import type { FolderSink } from './sink.js';
import { CSV_NULL } from './sink.js';

const KINDS = ['rows', 'marks'] as const;
/** The name of a subtask's files, and their number. */
const PART = /^(part-.*)-(\d+)$/;
const BLOCK_BYTES = 1 << 18;
const LONGEST_RECORD = 1 << 28;
const PEEK_BYTES = 32;
const [QUOTE, COMMA, LINE_FEED] = ['"', ',', '\n'].map((character) => character.charCodeAt(0));
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

type Kind = (typeof KINDS)[number];

function failed(doing: string, path: string): (error: unknown) => never {
  return (error) => {
    const hint = 'Ontide and the cluster must see this folder under the same path.';
    throw new OntideError('io', `cannot ${doing} ${path}: ${(error as Error).message}`, undefined, hint);
  };
}

export async function prepareFolder({ path }: FolderSink): Promise<void> {
  for (const kind of KINDS) await mkdir(join(path, kind), { recursive: true }).catch(failed('write in', path));
}

export async function removeFolder({ path }: FolderSink): Promise<void> {
  for (const kind of KINDS) await rm(join(path, kind), { recursive: true, force: true }).catch(failed('remove', path));
  // It stays if it holds something else.
  await rmdir(path).catch(() => undefined);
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

function stretchOf(kind: Kind, origin: Origin, blockBytes: number, offset = 0, line = 1): Stretch {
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

/** How many of a subtask's files seem to end by `after`: those before the last that begins by then. */
async function countOld(paths: readonly string[], after: number): Promise<number> {
  let [low, high] = [0, paths.length];
  while (high - low > 1 && after > -Infinity) {
    const middle = (low + high) >>> 1;
    const { bytes } = await bytesAt(paths[middle], 0, PEEK_BYTES).catch(failed('read', paths[middle]));
    if (parseInt(bytes.toString()) <= after) low = middle;
    else high = middle;
  }
  return low;
}

export function lookInFolder({ path }: FolderSink, after: number, blockBytes = BLOCK_BYTES): Look {
  const seen = { rows: new Set<string>(), marks: new Set<string>() };
  const lanes = new Set<string>();
  return async () => {
    const found: Found[] = [];
    for (const kind of KINDS) {
      const folder = join(path, kind);
      const fresh = new Map<string, { path: string; number: number }[]>();
      for (const name of await readdir(folder).catch(failed('read', folder))) {
        const [, subtask, number] = (!seen[kind].has(name) && PART.exec(name)) || [];
        if (!subtask) continue;
        seen[kind].add(name);
        const files = fresh.get(subtask) ?? [];
        fresh.set(subtask, files);
        files.push({ path: join(folder, name), number: Number(number) });
      }
      for (const [subtask, files] of fresh) {
        const lane = join(kind, subtask);
        const paths = files.sort((a, b) => a.number - b.number).map((file) => file.path);
        const old = lanes.has(lane) ? 0 : await countOld(paths, after);
        lanes.add(lane);
        paths.forEach((name, i) => {
          found.push({ lane, stretch: stretchOf(kind, { name, unit: 'line' }, blockBytes), isOld: i < old });
        });
      }
    }
    return found;
  };
}
