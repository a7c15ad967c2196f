// An answer as rows of its query's output stream. Where the project declares the output's columns or key, rows are
// judged as those of any stream are. The verdict follows from the answer alone, so a stored one gives the same rows.

import type { Answer, FreshAnswer } from '../engine/answer.js';
import { asTerms } from '../engine/output/difference.js';
import { keyTable } from '../engine/state/key-table.js';
import { TIME_COLUMN, type Source } from '../plan/catalog.js';
import type { RejectedRow } from '../sources/chunk.js';
import { gatherTimed, newValues, placesUpTo, type Batch, type TimedBatch, type Vector } from '../values/batch.js';
import { lexical, parseValue } from '../values/lexical.js';
import { shortened } from '../values/phrases.js';
import { kindOf, type Term } from '../values/term.js';
import type { Column, LiteralType, ValueType } from '../values/value.js';
import { formatTime, type Tick } from '../values/time.js';
import type { BadRowReporter } from './intake/bad-rows.js';
import { noRows, type RowCounts } from './intake/intake.js';

const LONGEST_SHOWN = 60;

type Given = Answer & Partial<Pick<FreshAnswer, 'hasKey'>>;

interface Verdict {
  /** All of them, in the stream's types. */
  readonly rows: TimedBatch;
  readonly accepted: TimedBatch;
  /** Why each rejected row is, by its place. */
  readonly faults: ReadonlyMap<number, string>;
  readonly duplicates: readonly number[];
}

export function isDeclared({ key, columns, rdf }: Source): boolean {
  return !rdf && (key !== undefined || columns.some(({ type }) => type !== 'term'));
}

/** A value's text is read as a cell's would be. */
function converted(
  vector: Vector,
  size: number,
  from: ValueType,
  { name, type }: { name: string; type: LiteralType },
  faults: Map<number, string>,
): Vector {
  const values = newValues(size);
  for (let row = 0; row < size; row++) {
    const value = vector[row];
    if (value === null) continue;
    const isBlank = from === 'term' && kindOf(value as Term) === 'blank';
    const text = lexical(from, value);
    values[row] = isBlank ? null : (parseValue(type, text) ?? null);
    if (values[row] !== null || faults.has(row)) continue;
    const shown = shortened(text, LONGEST_SHOWN);
    const article = type.startsWith('integer') ? 'an' : 'a';
    faults.set(row, `${isBlank ? 'a blank node' : JSON.stringify(shown)} in column ${name} is not ${article} ${type}`);
  }
  return values;
}

function inTypes(columns: readonly Column[], answer: Answer, faults: Map<number, string>): Batch {
  const { size } = answer.rows;
  const vectors = answer.rows.vectors.map((vector, i) => {
    const [from, { name, type }] = [answer.columns[i].type, columns[i]];
    return type === 'term' || type === from ? vector : converted(vector, size, from, { name, type }, faults);
  });
  return asTerms({ size, vectors }, answer.columns, (place) => columns[place].type === 'term');
}

/** Finds the rows with a null in their key too. The first row with a key stands. */
function duplicatesIn(rows: Batch, key: readonly number[], { columns }: Source, faults: Map<number, string>): number[] {
  for (const place of key) {
    const vector = rows.vectors[place];
    if (vector instanceof Float64Array) continue;
    for (let row = 0; row < rows.size; row++) {
      if (vector[row] === null && !faults.has(row)) faults.set(row, `the key column ${columns[place].name} is unbound`);
    }
  }
  const parts = key.map((place) => rows.vectors[place]);
  if (rows.size < 2 || (parts.length > 0 && isRising(parts[0], rows.size))) return [];
  const table = keyTable(key.length);
  const ids = table.intern(parts, rows.size);
  if (table.limit === rows.size) return [];
  const seen = new Uint8Array(table.limit);
  return placesUpTo(rows.size).filter((row) => {
    if (faults.has(row)) return false;
    const isRepeat = seen[ids[row]] === 1;
    seen[ids[row]] = 1;
    return isRepeat;
  });
}

/** Answers are mostly sorted, and then often by their key. */
function isRising(vector: Vector, size: number): boolean {
  for (let row = 1; row < size; row++) {
    const before = vector[row - 1];
    const value = vector[row];
    if (typeof before !== 'number' || typeof value !== 'number' || !(before < value)) return false;
  }
  return true;
}

function judge(source: Source, answer: Given, time: number): Verdict {
  const faults = new Map<number, string>();
  const { size, vectors } = inTypes(source.columns, answer, faults);
  const rows = { size, vectors, times: new Float64Array(size).fill(time) };
  const names = source.key?.filter((name) => name !== TIME_COLUMN.name);
  const key = names?.map((name) => source.columns.findIndex((column) => column.name === name));
  // A conversion may make two values one.
  const isUnchanged = (place: number): boolean =>
    ['term', answer.columns[place].type].includes(source.columns[place].type);
  const isProven = !key || (key.every(isUnchanged) && answer.hasKey?.(key));
  const duplicates = isProven ? [] : duplicatesIn(rows, key, source, faults);
  if (faults.size + duplicates.length === 0) return { rows, accepted: rows, faults, duplicates };
  const aside = new Set([...faults.keys(), ...duplicates]);
  const kept = placesUpTo(size).filter((row) => !aside.has(row));
  return { rows, accepted: gatherTimed(rows, kept), faults, duplicates };
}

/** For a SELECT's answer that has been judged and reported before. */
export function outputRows(source: Source, answer: Answer, time: number): TimedBatch {
  return judge(source, answer, time).accepted;
}

/** The door of a declared output: counts its rows, and reports those that are set aside. */
export class OutputIntake {
  readonly counts: RowCounts = noRows();
  readonly #source: Source;
  readonly #tick: Tick;
  readonly #badRows: BadRowReporter | undefined;

  constructor(source: Source, tick: Tick, badRows: BadRowReporter | undefined) {
    this.#source = source;
    this.#tick = tick;
    this.#badRows = badRows;
  }

  admit(answer: FreshAnswer, time: number): TimedBatch {
    const verdict = judge(this.#source, answer, time);
    const { rows, accepted, faults, duplicates } = verdict;
    const { counts } = this;
    counts.read += rows.size;
    counts.accepted += accepted.size;
    counts.rejected += faults.size;
    counts.duplicates += duplicates.length;
    if (accepted.size < rows.size) this.#report(verdict, time);
    return accepted;
  }

  /** The answer stands for a file, and a row's place in it for a line. */
  #report({ rows, faults, duplicates }: Verdict, time: number): void {
    const [source, tick] = [this.#source, this.#tick];
    const file = `${source.name} at ${formatTime(time, tick)}`;
    const rejected: RejectedRow[] = Array.from(faults, ([row, message]) => ({ file, line: row + 1, message }));
    rejected.sort((a, b) => a.line - b.line);
    const chunk = { rows, file, lines: new Float64Array(rows.size).map((_, row) => row + 1), rejected };
    const admission = {
      chunk,
      duplicates,
      rejected,
      late: [],
      behind: [],
      incomplete: [],
    };
    const key = source.key?.filter((name) => name !== TIME_COLUMN.name);
    this.#badRows?.stream({ source: { ...source, key }, tick }, admission);
  }
}
