// Puts into words the rows that a stream or table set aside.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Chunk, RejectedRow } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { warningAbout } from '../../sources/notes.js';
import type { TableReport } from '../../sources/table.js';
import type { Diagnostic } from '../../values/errors.js';
import { lexical } from '../../values/lexical.js';
import { formatTime } from '../../values/time.js';
import type { Admission } from './intake.js';

export interface BadRow {
  /** An `incomplete` row is not set aside: it only loses the triples that need a term which is not valid. */
  readonly kind: 'rejected' | 'late' | 'duplicate' | 'incomplete';
  /** The name of its stream or table. */
  readonly source: string;
  /** Absent for a row that was pushed. */
  readonly file?: string;
  readonly line: number;
  /** Where on the line the fault is. Only a trace tells. */
  readonly column?: number;
  /** Names the value at fault. */
  readonly message: string;
}

function badRow(kind: BadRow['kind'], source: string, { file, line, position, message }: RejectedRow): BadRow {
  return { kind, source, file, line, ...(position && { column: position }), message };
}

/** Only `incomplete` rows need their `lines`. */
type Faults = Omit<Admission, 'taken' | 'accepted' | 'lines'> & Partial<Pick<Admission, 'lines'>>;
type Stream = Pick<StreamDefinition, 'source' | 'tick'>;

function describe({ source, tick }: Stream, admission: Faults, most: number): BadRow[] {
  const { rows, file, lines } = admission.chunk;
  const keyOf = (row: number): string[] =>
    (source.key ?? []).map((name) => {
      if (name === TIME_COLUMN.name) return `${name} = ${formatTime(rows.times[row], tick)}`;
      const column = source.columns.findIndex((candidate) => candidate.name === name);
      return `${name} = ${lexical(source.columns[column].type, rows.vectors[column][row])}`;
    });
  const rejected = admission.rejected.slice(0, most).map((row) => badRow('rejected', source.name, row));
  const late = admission.late.slice(0, most).map((row, at) => {
    const [time, watermark] = [rows.times[row], admission.behind[at]].map((ticks) => formatTime(ticks, tick));
    return badRow('late', source.name, {
      file,
      line: lines[row],
      message: `${time} is behind the watermark ${watermark}`,
    });
  });
  const duplicates = admission.duplicates.slice(0, most).map((row) => {
    const message = `an earlier row has the key ${keyOf(row).join(', ')}`;
    return badRow('duplicate', source.name, { file, line: lines[row], message });
  });
  const incomplete = admission.incomplete
    .slice(0, most)
    .map(({ row, message }) =>
      badRow('incomplete', source.name, { file, line: (admission.lines ?? lines)[row], message }),
    );
  return [...rejected, ...late, ...duplicates, ...incomplete];
}

function firstByLine(rows: BadRow[], most: number): BadRow[] {
  return rows.sort((a, b) => a.line - b.line).slice(0, most);
}

/** Tells of the first so many bad rows of each stream and table. The rest are only counted, which costs far less. */
export class BadRowReporter {
  readonly #report: (row: BadRow) => void;
  readonly #most: number;
  readonly #told = new Map<string, number>();
  readonly #warn: ((warning: Diagnostic, source: string) => void) | undefined;
  readonly #noted = new Set<string>();
  #untold = new Map<string, number>();

  constructor(report: (row: BadRow) => void, most = Infinity, warn?: (warning: Diagnostic, source: string) => void) {
    this.#warn = warn;
    this.#report = report;
    this.#most = most;
  }

  /** Says how a source's input is written, once for each kind of finding. */
  notes(source: string, { file, notes }: Pick<Chunk, 'file' | 'notes'>): void {
    if (!notes) return;
    const keyOf = ({ kind, setting }: (typeof notes)[number]): string =>
      `${source} ${kind === 'skip' ? kind : (setting ?? kind)}`;
    const fresh = notes.filter((note) => !this.#noted.has(keyOf(note)));
    for (const note of fresh) this.#noted.add(keyOf(note));
    const warning = warningAbout(file ?? `what is pushed to ${source}`, fresh, file === undefined ? undefined : source);
    if (warning) this.#warn?.(warning, source);
  }

  tables(reports: readonly TableReport[]): void {
    for (const { name, rejected, duplicates, notes = [] } of reports) {
      for (const each of notes) this.notes(name, each);
      const rows = [
        ...rejected.slice(0, this.#most).map((row) => badRow('rejected', name, row)),
        ...duplicates.slice(0, this.#most).map((row) => badRow('duplicate', name, row)),
      ];
      for (const row of firstByLine(rows, this.#most)) this.#report(row);
    }
  }

  stream(definition: Stream, admission: Faults): void {
    this.notes(definition.source.name, admission.chunk);
    const { rejected, late, duplicates, incomplete } = admission;
    const count = rejected.length + late.length + duplicates.length + incomplete.length;
    if (count === 0) return;
    const { name } = definition.source;
    const told = this.#told.get(name) ?? 0;
    const most = this.#most - told;
    const rows = firstByLine(describe(definition, admission, most), most);
    this.#told.set(name, told + rows.length);
    if (count > rows.length) this.#untold.set(name, (this.#untold.get(name) ?? 0) + count - rows.length);
    for (const row of rows) this.#report(row);
  }

  /** Lets it tell of as many again. Gives, by stream, how many it has left out since the last call. */
  renew(): ReadonlyMap<string, number> {
    const untold = this.#untold;
    this.#told.clear();
    this.#untold = new Map();
    return untold;
  }
}
