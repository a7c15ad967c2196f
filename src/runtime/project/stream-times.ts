// Settles which column has a stream's event time, and in what unit and zone.

import { nameHint } from '../../mapping/read/sql-name.js';
import type { Source } from '../../plan/catalog.js';
import { timeColumnIn } from '../../sources/csv/header.js';
import type { StreamDefinition } from '../../sources/definition.js';
import type { Diagnostic } from '../../values/errors.js';
import { didYouMean } from '../../values/suggest.js';
import { formatDuration, parseZone } from '../../values/time.js';
import type { Tick, Zone } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { Column } from '../../values/value.js';
import type { ColumnsRequest } from './columns.js';
import { oneOf } from './schema.js';
import type { StreamSettings } from './schema.js';
import type { Path, ProjectText } from './text.js';

const NANOS_IN_UNIT = { s: 1e9, ms: 1e6, us: 1e3, ns: 1 };
export const UNITS = ['s', 'ms', 'us', 'ns'] as const;
const TRACE_TIME = 'time';
export const KEYS_OF_CELLS = ['key', 'header', 'nulls'] as const;

type Stream = Pick<StreamDefinition, 'source' | 'files' | 'timeUnit'>;
type TimeSettings = NonNullable<ColumnsRequest['time']> & {
  readonly unit?: number;
  readonly zone?: Zone;
  readonly clock?: string;
};

export function columnNamed(
  text: ProjectText,
  path: Path,
  name: string,
  source: Source,
  columns: readonly Column[],
): Column {
  const column = columns.find((candidate) => candidate.name === name);
  if (column) return column;
  const names = source.columns.map((candidate) => candidate.name);
  throw text.error('unknown', path, `unknown column ${name}`, nameHint(`${source.name} has`, name, names));
}

export class StreamTimes {
  readonly #text: ProjectText;
  readonly #tick: Tick;
  readonly #tickIsSet: boolean;
  readonly #warnings: Diagnostic[];

  constructor(text: ProjectText, tick: Tick, tickIsSet: boolean, warnings: Diagnostic[]) {
    this.#text = text;
    this.#tick = tick;
    this.#tickIsSet = tickIsSet;
    this.#warnings = warnings;
  }

  /** A file that is replayed all arrives at once, so its rows would share one window. */
  warnOfArrival(path: Path, { source, files }: Stream): void {
    const likely = source.columns.find(({ type }) => type === 'timestamp' || type === 'date');
    if (!likely || !files.some(({ bytes }) => bytes.kind === 'file')) return;
    this.#warnings.push({
      message: `stream ${source.name} has no "time", so its rows are stamped as they are read`,
      location: this.#text.locate(path, 'key'),
      hint: `For the times in its file, add "time: ${likely.name}".`,
    });
  }

  stated(path: Path, { time }: StreamSettings): TimeSettings | undefined {
    if (!time) return undefined;
    if (time.column === undefined) throw this.#text.keyError('invalid', path, 'time must name its column');
    const unit = this.unit([...path, 'unit'], time.unit);
    const zone = this.zone([...path, 'zone'], time.zone);
    return {
      name: time.column,
      likelyType: unit === undefined ? 'timestamp' : 'decimal',
      unit,
      zone,
      clock: time.clock,
    };
  }

  /** What the project leaves open is as RTLola has it: a column with the name of a time, in seconds. */
  ofRtlola({ columns }: Source, stated: TimeSettings | undefined): TimeSettings | undefined {
    const name = stated?.name ?? timeColumnIn(columns.map((column) => column.name));
    const type = columns.find((column) => column.name === name)?.type;
    if (name === undefined || type === undefined) return stated;
    const unit = stated?.unit ?? (isNumeric(type) && !(stated && this.#tickIsSet) ? NANOS_IN_UNIT.s : undefined);
    return { likelyType: 'decimal', ...stated, name, unit };
  }

  ofTrace(path: Path, settings: StreamSettings): TimeSettings {
    const misplaced = KEYS_OF_CELLS.find((key) => settings[key] !== undefined);
    if (misplaced) {
      const hint = 'A trace has one row for each time, and a column for each name.';
      throw this.#text.keyError('invalid', [...path, misplaced], `a trace cannot have "${misplaced}"`, hint);
    }
    const { column = TRACE_TIME, unit } = settings.time ?? {};
    return { name: column, likelyType: 'integer', unit: this.unit([...path, 'time', 'unit'], unit), ofTrace: true };
  }

  /** The project's, or else the trace's own, or else a tick. */
  traceUnit(path: Path, { source, timeUnit }: Stream, { name, unit }: TimeSettings): number {
    const { type } = columnNamed(this.#text, [...path, 'time'], name, source, source.columns);
    if (!isNumeric(type)) {
      const message = `the times of a trace are numbers, so ${name} cannot be a ${type}`;
      throw this.#text.error('invalid', [...path, 'columns', name], message, 'Declare it as an integer or a decimal.');
    }
    if (unit !== undefined && timeUnit !== undefined && unit !== timeUnit) {
      const message = `the $timeunit of the trace is ${formatDuration(1, timeUnit)}, which is another unit`;
      throw this.#text.error('invalid', [...path, 'time', 'unit'], message, 'Leave out the unit.');
    }
    if (unit === undefined && timeUnit === undefined && !this.#tickIsSet) {
      this.#warnings.push({
        message: `stream ${source.name} has no unit of time, so its times are read as microseconds`,
        location: this.#text.locate(path, 'key'),
        hint: `Write time: { unit: s }, with one of ${UNITS.join(', ')}.`,
      });
    }
    return unit ?? timeUnit ?? this.#tick;
  }

  unit(path: Path, unit: string | undefined): number | undefined {
    return unit === undefined ? undefined : NANOS_IN_UNIT[oneOf(this.#text, path, 'unit', unit, UNITS)];
  }

  checkColumn(path: Path, source: Source, { name, unit, clock }: TimeSettings): void {
    const at = [...path, 'column'];
    const { type } = columnNamed(this.#text, at, name, source, source.columns);
    if (clock !== undefined) {
      columnNamed(this.#text, [...path, 'clock'], clock, source, source.columns);
      if (type !== 'timestamp' || clock === name) {
        const hint = `Declare ${name} as a timestamp, and name another column as its clock.`;
        throw this.#text.error('invalid', [...path, 'clock'], `${clock} cannot give ${name} its time of day`, hint);
      }
    }
    if (isNumeric(type)) {
      if (unit !== undefined || this.#tickIsSet) return;
      const hint = `Write time: { column: ${name}, unit: s }, with one of ${UNITS.join(', ')}.`;
      throw this.#text.error('invalid', at, `the time column ${name} holds numbers, so it needs a unit`, hint);
    }
    if (type !== 'timestamp' && type !== 'date') {
      const hint = 'A time column is a timestamp, a date or a number.';
      throw this.#text.error('invalid', at, `the time column ${name} is a ${type}`, hint);
    }
    if (unit !== undefined) {
      const hint = 'Leave out the unit, or declare the column as an integer or a decimal.';
      throw this.#text.error('invalid', [...path, 'unit'], `a unit is for numbers, but ${name} is a ${type}`, hint);
    }
  }

  zone(path: Path, name: string | undefined): Zone | undefined {
    if (name === undefined) return undefined;
    const zone = parseZone(name);
    if (zone) return zone;
    const hint =
      didYouMean(name, Intl.supportedValuesOf('timeZone')) ??
      'A zone is a name such as Europe/Berlin, or an offset such as +02:00.';
    throw this.#text.error('unknown', path, `unknown zone ${name}`, hint);
  }
}
