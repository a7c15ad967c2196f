// Checks that each line of a file of JSON objects gives the same row by the texts that Flink's format makes of it.

import { isUtf8 } from 'node:buffer';
import { isJsonObject } from '../../languages/json.js';
import type { Chunk } from '../../sources/chunk.js';
import { createDecoder, decodeObjects } from '../../sources/decode.js';
import type { RowShape } from '../../sources/definition.js';
import type { StoredFile } from '../../sources/files/time-order.js';
import type { Column } from '../../values/value.js';
import { pathsOf, type Step } from './json-layout.js';
import { lineOf, refusal } from './refusal.js';
import { readLines } from './survey-csv.js';

/** A string, which may be a key, or a number or boolean. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false/g;
const HINT = 'Flink would read it otherwise than Ontide does. Mend or remove the row.';

class Unlike extends Error {}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const inner = Object.values(value);
  return inner.reduce((sum: number, each) => sum + countKeys(each), Array.isArray(value) ? 0 : inner.length);
}

/** Flink stops reading at the end of the first value, and takes control characters in strings. */
function startsWithObject(line: string): boolean {
  const text = line.replace(/\p{Cc}/gu, ' ');
  return [...text.matchAll(/\}/g)].some(({ index }) => tryParse(text.slice(0, index + 1)) !== undefined);
}

/** With each number and boolean as its text. Undefined for a line that Flink skips. */
function parseAsFlink(line: string): unknown {
  if (/^\s*\[/.test(line)) throw new Unlike('an array on a line of its own');
  let keys = 0;
  const quotedAll = line.replace(TOKEN, (token, colon) => {
    if (colon) keys++;
    return token.startsWith('"') ? token : `"${token}"`;
  });
  const value = tryParse(quotedAll);
  if (value === undefined && startsWithObject(line)) throw new Unlike('a line that is nearly a JSON object');
  if (!isJsonObject(value)) return undefined;
  if (countKeys(value) !== keys) throw new Unlike('an object with one key twice');
  return value;
}

function follow(row: unknown, path: readonly Step[], column: string): string | undefined {
  let value = row;
  for (const step of path) {
    if (typeof value !== 'object' || Array.isArray(value) !== (typeof step === 'number')) {
      throw new Unlike(`a value of another shape on the path ${column}`);
    }
    value = Object.hasOwn(value as object, step) ? (value as Record<Step, unknown>)[step] : undefined;
    if (value === undefined || value === null) return undefined;
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function textsOf(row: unknown, columns: readonly (Column & { paths: Step[][] })[]): Record<string, unknown> {
  const texts = Object.create(null) as Record<string, unknown>;
  for (const { name, type, paths } of columns) {
    const [own, nested] = paths.map((path) => follow(row, path, name));
    const text = own ?? nested;
    texts[name] = (type === 'integer' ? text?.replace(/(?<=\d)\.0+$/, '') : text) ?? null;
  }
  return texts;
}

/** The first line of which the two make different rows, and what differs. */
function difference(ours: Chunk, flinks: Chunk, firstLine: number, names: readonly string[]): [number, string] | void {
  for (let row = 0; row < Math.max(ours.rows.size, flinks.rows.size); row++) {
    const [line, other] = [ours.lines.at(row) ?? Infinity, (flinks.lines.at(row) ?? Infinity) + firstLine - 1];
    if (line < other) return [line, flinks.rejected.find((bad) => bad.line + firstLine - 1 === line)?.column ?? ''];
    if (other < line) return [other, ours.rejected.find((bad) => bad.line === other)?.column ?? ''];
    const place = ours.rows.vectors.findIndex((vector, i) => !Object.is(vector[row], flinks.rows.vectors[i][row]));
    if (place >= 0) return [line, names[place]];
  }
}

export async function surveyJson(given: RowShape, file: StoredFile): Promise<void> {
  // A geometry is refused where it is read.
  const plain = given.source.columns.filter(({ type }) => type !== 'geometry');
  const shape = { ...given, source: { ...given.source, columns: plain } };
  const columns = plain.map((column) => ({ ...column, paths: pathsOf(column.name) }));
  const names = plain.map(({ name }) => name);
  const decoder = createDecoder(shape, file);
  let firstLine = 1;
  for await (const block of readLines(file)) {
    const lines = block.toString().replace(/\n$/, '').split('\n');
    const rows = lines.map((line, i) => {
      try {
        if (line.includes('\uFFFD') && !isUtf8(block)) throw new Unlike('a byte of JSON that is not UTF-8');
        const row = parseAsFlink(firstLine + i === 1 ? line.replace(/^\uFEFF/, '') : line);
        return row && textsOf(row, columns);
      } catch (error) {
        throw error instanceof Unlike ? refusal(error.message, lineOf(file.name, firstLine + i), HINT) : error;
      }
    });
    const flinks = decodeObjects(shape, rows, () => 0);
    const [line, column] = difference(decoder.end(block), flinks, firstLine, names) ?? [];
    const what = column ? `the way that this row writes its ${column}` : 'the way that this row is written';
    if (line !== undefined) throw refusal(what, lineOf(file.name, line), HINT);
    firstLine += lines.length;
  }
}
